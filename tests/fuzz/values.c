/* The fuzz target for the values of a design. Each line of an input is a --set, and a design that
 * is accepted must read back from its resolved form. */
#include "tests/fuzz/fuzz.h"

#include "base/numeric.h"
#include "front/front.h"

#include <string.h>

enum { MOST_SETTINGS = 64 };

static const char start[] = "<design version='1'><source frequency='0.4 THz'/>"
                            "<data dataset='fashion-sample'/><input size='33.6 mm'/>"
                            "<layers count='2' pixels='200' pitch='0.4 mm' spacing='30 mm'/>"
                            "</design>";

static bool values_seed(struct folder *corpus, struct diag *diag)
{
    static const char *const seeds[][2] = {
        {"print",
         "design.name=a <b>\ndesign.seed=7\nprint.material=veroblackplus\n"
         "print.printer=objet30\nprint.formats=stl, png\ntolerances.lateral=\u00B10.3 mm\n"
         "tolerances.height=20 \u00B5m\ntolerances.accept=85%\ndetectors.size=4 mm x 5 mm"},
        {"ideal", "layers.count=3\nlayers.pixels=200x120\nlayers.spacing=40 lambda, 3e1mm\n"
                  "layers.first=1 cm\nlayers.last=0.02 m\ninput.encoding=Phase\n"
                  "input.phase-range=1.5 pi\nsource.power=5 mW\ndata.validation=10%\n"
                  "detector[1].class=0\ndetector[1].x=-2 mm\ndetector[1].y=0 mm\n"
                  "detector[1].size=1 mm\ntrain.epochs=0.5"},
        {"lithography", "source.wavelength=633 nm\nlithography.n=1.46\nlithography.k=0\n"
                        "lithography.levels=8\nlithography.mirror=yes\ntolerances.tilt=2 deg\n"
                        "sensor.pixels=10\nsensor.size=2 mm\nhead.type=fc"},
        {"slm", "layers.count=1\nslm.pixels=1920x1080\nslm.pitch=8 um\nslm.bits=8\n"
                "slm.incidence=5 mrad\nplace[1].layer=1\nplace[1].x=0\nplace[1].y=0\n"
                "place[1].carrier=8,0\ndetectors.size=1 mm"}};
    (void)diag;
    bool ok = true;
    for (size_t i = 0; i < COUNT_OF(seeds); i++)
        ok &= folder_write(corpus, seeds[i][0], seeds[i][1], strlen(seeds[i][1]));
    return ok;
}

static struct fuzz_path save_text(const struct fuzz_input *input, const char *name,
                                  const char *text)
{
    return fuzz_save(
        &(struct fuzz_input){(const uint8_t *)text, strlen(text), input->directory, NULL}, name);
}

static void check_resolved(const struct fuzz_input *input, const struct design *design)
{
    struct strbuf xml = {0};
    struct design again;
    front_resolve(design, input->directory, &xml);
    struct fuzz_path path = save_text(input, "resolved.xml", strbuf_text(&xml));
    fuzz_require(front_read(path.text, NULL, 0, &again, input->diag));
    design_free(&again);
    strbuf_free(&xml);
}

static bool values_parse(const struct fuzz_input *input)
{
    char *text = mem_alloc(input->count + 1, 1);
    const char *settings[MOST_SETTINGS] = {text};
    int count = 1;
    fuzz_require(text);
    /* With no way to spell a folder, a value can name no file outside the target's own. */
    for (size_t i = 0; i < input->count; i++) {
        text[i] = strchr("/\\~", input->bytes[i]) ? '_' : (char)input->bytes[i];
        if (text[i] == '\n' && count < MOST_SETTINGS) {
            text[i] = '\0';
            settings[count++] = text + i + 1;
        }
    }
    struct design design;
    struct fuzz_path path = save_text(input, "design.xml", start);
    bool ok = front_read(path.text, settings, count, &design, input->diag);
    if (ok)
        check_resolved(input, &design);
    if (input->diag->status == D2NNC_BAD_USAGE)
        input->diag->status = D2NNC_BAD_INPUT;
    design_free(&design);
    mem_free(text);
    return ok;
}

const struct fuzz_target values_target = {"values", values_seed, values_parse};
