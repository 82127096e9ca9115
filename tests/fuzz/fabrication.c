/* Fuzz targets for the files that are read back: BMP, STL and GDS, each as far as its samples. */
#include "tests/fuzz/fuzz.h"

#include "base/numeric.h"
#include "export/litho/gds.h"
#include "export/litho/scan.h"
#include "export/print/raster.h"
#include "export/print/stl.h"
#include "export/slm/bmp.h"

enum { SIDE = 4, MOST_PIXELS = 1 << 20, GDS_LAYERS = 2 };

static bool bmp_seed(struct folder *corpus, struct diag *diag)
{
    (void)diag;
    uint16_t sample[5 * 3 * 3];
    for (size_t i = 0; i < COUNT_OF(sample); i++)
        sample[i] = (uint16_t)(5 * i);
    return bmp_write(&(struct image){5, 3, 1, 8, sample}, corpus, "grey") &&
           bmp_write(&(struct image){5, 3, 3, 8, sample}, corpus, "colour");
}

static bool bmp_parse(const struct fuzz_input *input)
{
    struct image image;
    if (!bmp_read(fuzz_save(input, "frame.bmp").text, MOST_PIXELS, &image, input->diag))
        return false;
    size_t area = (size_t)image.columns * (size_t)image.rows;
    fuzz_require(image.columns > 0 && image.rows > 0 && area <= MOST_PIXELS);
    for (size_t i = 0; i < area * image.channels; i++)
        fuzz_require(image.sample[i] <= 255);
    image_free(&image);
    return true;
}

const struct fuzz_target bmp_target = {"bmp", bmp_seed, bmp_parse};

static bool stl_seed(struct folder *corpus, struct diag *diag)
{
    static const char ascii[] = "solid plate\n"
                                "facet normal 0 0 1\nouter loop\nvertex -2 -2 1\nvertex 2 -2 1\n"
                                "vertex 2.0e0 2 1.5\nendloop\nendfacet\n"
                                "facet normal 0 0 1\nouter loop\nvertex -2 -2 1\nvertex 2 2 1.5\n"
                                "vertex -2 2 0\nendloop\nendfacet\nendsolid plate\n";
    (void)diag;
    struct relief relief = {2, 1, (double[]){-2, 0, 2}, (double[]){-2, 2}, (float[]){1, 2}};
    return stl_write(&relief, corpus, "binary") &&
           folder_write(corpus, "ascii", ascii, sizeof ascii - 1);
}

static bool stl_parse(const struct fuzz_input *input)
{
    struct design design = {.layers = {1, .list = {{{SIDE, SIDE}, .pitch = 1e-3}}}};
    struct plate plate = plate_of_layer(&design, &(struct medium){.base = 2e-3}, 0);
    float thickness[4 * SIDE * SIDE] = {0};
    if (!raster_read(stl_read, fuzz_save(input, "plate.stl").text, &plate,
                     (struct shape){2 * SIDE, 2 * SIDE}, thickness, input->diag))
        return false;
    for (size_t i = 0; i < COUNT_OF(thickness); i++)
        fuzz_require(isfinite(thickness[i]));
    return true;
}

const struct fuzz_target stl_target = {"stl", stl_seed, stl_parse};

static bool gds_seed(struct folder *corpus, struct diag *diag)
{
    static const struct gds_point corner[] = {{-2000, -2000}, {1000, -2000}, {1000, 0},
                                              {0, 0},         {0, 2000},     {-2000, 2000}};
    (void)diag;
    struct gds_writer writer = {.sink = sink_open(corpus, "mask")};
    if (!writer.sink)
        return false;
    gds_begin(&writer, "LAYER_01");
    gds_polygon(&writer, 1, corner, COUNT_OF(corner));
    gds_polygon(&writer, 2, corner, 3);
    gds_polygon(&writer, 100, corner, 4);
    gds_end(&writer);
    return sink_commit(writer.sink);
}

static void check_span(void *context, int row, int left, int right)
{
    (void)context;
    fuzz_require(row >= 0 && row < SIDE && left >= 0 && left <= right && right <= SIDE);
}

static bool scan_shape(void *context, int layer, const struct vec2 *points, size_t count)
{
    fuzz_require(layer >= 1 && layer <= GDS_LAYERS);
    scan_polygon(context, points, count);
    return true;
}

static bool gds_parse(const struct fuzz_input *input)
{
    struct scan scan = {.shape = {SIDE, SIDE}, .step = {1e-6, -1e-6}, .span = check_span};
    fuzz_require(scan_start(&scan));
    bool ok = gds_read(fuzz_save(input, "mask.gds").text,
                       &(struct gds_visitor){GDS_LAYERS, scan_shape, &scan}, input->diag);
    scan_free(&scan);
    return ok;
}

const struct fuzz_target gds_target = {"gds", gds_seed, gds_parse};
