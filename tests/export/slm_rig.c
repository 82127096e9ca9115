/* A small SLM design that tests change, write and read back. */
#include "tests/export/slm_rig.h"

#include "base/random.h"

static struct rig the_rig;

void rig_free(void)
{
    design_free(&the_rig.design);
    medium_free(&the_rig.medium);
    model_free(&the_rig.model);
    json_decref(the_rig.manifest);
    the_rig = (struct rig){0};
}

struct rig *rig_new(void)
{
    rig_free();
    the_rig.design = (struct design){
        .path = "design.xml",
        .source = {.channel_count = 1, .wavelength = {532e-9}},
        .input = {.size = {64e-6, 64e-6}, .phase_range = M_PI, .threshold = -1},
        .layers = {.count = 2, .pixels = {6, 5}, .pitch = 16e-6, .gap = {0.05, 0.05, 0.05}},
        .process = PROCESS_SLM,
        .formats = FORMAT_BMP | FORMAT_PNG,
        .slm = {.pixels = {37, 22}, .pitch = 8e-6, .bits = 8, .grey_2pi = 256}};
    the_rig.stack = (struct stack){&the_rig.design, &the_rig.medium, &the_rig.model, 0, ""};
    return &the_rig;
}

void rig_share_frame(struct rig *rig)
{
    rig->places[0] = (struct slm_place){.layer = 0, .x = 1, .y = 2, .place = {"design.xml", 11}};
    rig->places[1] = (struct slm_place){.layer = 1, .x = 20, .y = 9, .place = {"design.xml", 12}};
    rig->design.slm.places = rig->places;
    rig->design.slm.place_count = 2;
    rig->design.slm.fold = FOLD_OWN;
}

void rig_give(struct rig *rig, const char *key)
{
    struct origin *origin = ARENA_NEW(&rig->design.arena, struct origin, 1);
    ck_assert_ptr_nonnull(origin);
    *origin = (struct origin){key, {"design.xml", 7}, rig->design.origins};
    rig->design.origins = origin;
}

void rig_table(struct rig *rig, const char *header, int step, double (*phase)(int code),
               double (*amplitude)(int code))
{
    struct strbuf text = {0};
    strbuf_printf(&text, "%s\n", header);
    for (int code = 0; code < 256; code += step) {
        strbuf_printf(&text, "%d,%.9f", code, phase(code));
        if (amplitude)
            strbuf_printf(&text, ",%.9f", amplitude(code));
        strbuf_puts(&text, "\n");
    }
    rig->design.slm.lut = scratch_text("table.csv", strbuf_text(&text));
    strbuf_free(&text);
}

bool rig_describe(struct rig *rig)
{
    medium_free(&rig->medium);
    return slm_backend.describe(&rig->design, 0, &rig->medium, test_diag());
}

bool rig_write_files(struct rig *rig)
{
    bool failed = false;
    json_decref(rig->manifest);
    rig->manifest = json_array();
    struct json_cursor list = {rig->manifest, &failed};
    struct json_cursor layers[2];
    for (int layer = 0; layer < 2; layer++)
        layers[layer] = json_add_object(list, NULL);
    struct folder *folder = folder_open(scratch("out"), test_diag());
    bool written = folder && slm_backend.write(&rig->stack, folder, layers, test_diag());
    if (folder)
        folder_close(folder);
    return written && !failed;
}

void rig_write(struct rig *rig)
{
    ck_assert_msg(rig_describe(rig), "%s", test_messages());
    model_free(&rig->model);
    ck_assert(model_new(&rig->model, model_shape_for(&rig->design)));
    ck_assert(model_add_levels(&rig->model));
    struct random random = random_stream(1, "levels", 0);
    for (size_t i = 0; i < model_neurons(&rig->model); i++)
        rig->model.level[i] = (uint16_t)random_below(&random, rig->medium.levels);
    ck_assert_msg(rig_write_files(rig), "%s", test_messages());
}

bool rig_read(struct rig *rig, int layer, int samples, struct surface *surface)
{
    return slm_backend.read(&rig->stack, scratch("out"), layer, samples, surface, test_diag());
}

int rig_level(const struct rig *rig, int layer, int column, int row)
{
    size_t neuron = (size_t)row * rig->model.pixels.columns + column;
    return rig->model.level[model_offset(&rig->model, 0, layer) + neuron];
}
