/* Printed plates: each format, and files that other programs have saved or spoilt. */

#include "base/numeric.h"
#include "base/random.h"
#include "tests/export/print_fixture.h"
#include "tests/export/print_solid.h"
#include "tests/export/programs.h"

#include <stdio.h>
#include <string.h>

static const struct {
    enum format format;
    const char *name;
    double slack;
} formats[] = {{FORMAT_STL, "out/layer_01.stl", 2e-10},
               {FORMAT_3MF, "out/layer_01.3mf", 2e-10},
               {FORMAT_PNG, "out/layer_01.png", 0.95e-3 / 65535 / 2 + 2e-10}};

static struct fixture *written_as(unsigned format)
{
    struct fixture *fixture = fixture_new();
    fixture->design.formats = format;
    fixture_write(fixture, random_levels);
    return fixture;
}

START_TEST(each_format_reads_back_and_never_varies)
{
    struct fixture *fixture = written_as(formats[_i].format);
    for (int samples = 1; samples <= 4; samples++)
        assert_reads_back(fixture, samples % 2, samples, formats[_i].slack);
    size_t size, size_again;
    const char *bytes = file_bytes(scratch(formats[_i].name), &size);
    struct strbuf manifest = {0};
    ck_assert(fixture_write_files(fixture, &manifest));
    const char *again = file_bytes(scratch(formats[_i].name), &size_again);
    ck_assert(size == size_again && memcmp(bytes, again, size) == 0);

    json_t *root = json_loads(strbuf_text(&manifest), 0, NULL);
    json_t *layer = json_array_get(json_object_get(root, "layers"), 0);
    ck_assert_pstr_eq(json_string_value(json_object_get(layer, "file")), formats[_i].name + 4);
    ck_assert_double_eq_tol(json_number_value(json_object_get(layer, "base")), 0.5e-3, 1e-15);
    ck_assert_double_eq_tol(json_number_value(json_object_get(layer, "png_range")), 0.95e-3, 1e-15);
    json_decref(root);
    strbuf_free(&manifest);
    ck_assert_str_eq(test_messages(), "");
}
END_TEST

START_TEST(a_second_stack_has_its_own_folder_and_levels)
{
    struct fixture *fixture = fixture_new();
    fixture->design.source = (struct source_spec){
        .channel_count = 2, .wavelength = {0.75e-3, 0.3e-3}, .masks = MASKS_SEPARATE};
    fixture->design.material.n[1] = 1.5;
    fixture->stack.index = 1;
    fixture->stack.prefix = "channel_2/";
    fixture_write(fixture, random_levels);
    ck_assert_int_eq(fixture->medium.levels, 12);
    solid_sound(scratch("out/channel_2/layer_02.stl"));
    assert_reads_back(fixture, 1, 2, 2e-10);
}
END_TEST

START_TEST(pillow_reads_the_height_map)
{
    if (!program_works("Pillow", PYTHON " -c 'import PIL'"))
        return;
    struct fixture *fixture = written_as(FORMAT_PNG);
    struct strbuf seen = {0}, wanted = {0};
    program_run(&seen,
                PYTHON
                " -c \"from PIL import Image; print(*Image.open('%s').getdata(), '', end='')\"",
                scratch("out/layer_01.png"));
    for (int at = 0; at < 24 * 20; at++)
        strbuf_printf(&wanted, "%ld ", lround(65535.0 * fixture->model.level[at] / 19));
    ck_assert_str_eq(strbuf_text(&seen), strbuf_text(&wanted));
    strbuf_free(&seen);
    strbuf_free(&wanted);
}
END_TEST

/* Each command is run in the folder, and replaces the first plate with another program's. */
static const struct {
    const char *program, *command;
    enum format format;
    const char *refusal; /* NULL if the plate must read as before */
} resaved[] = {
    {"admesh", "admesh -a layer_01.stl layer_01.stl", FORMAT_STL, NULL},
    {"admesh", "admesh -a a layer_01.stl && sed 's/$/\\r/' a | tr a-z A-Z >layer_01.stl",
     FORMAT_STL, NULL},
    {"admesh", "admesh --translate=100,80,3 -b layer_01.stl layer_01.stl", FORMAT_STL, NULL},
    {"admesh", "admesh --scale=0.001 -b layer_01.stl layer_01.stl", FORMAT_STL, "in millimetres"},
    {"admesh", "admesh --scale=25.4 -b layer_01.stl layer_01.stl", FORMAT_STL, "in millimetres"},
    {"admesh", "admesh --x-rotate=90 -b layer_01.stl layer_01.stl", FORMAT_STL,
     "flat face on z = 0"},
    {"admesh", "admesh -a a layer_01.stl && head -n 500 a >layer_01.stl", FORMAT_STL,
     ".stl:500: error: the file is cut short"},
    {"prusa-slicer", "prusa-slicer --export-stl -o layer_01.stl layer_01.3mf", FORMAT_STL, NULL},
    {"prusa-slicer", "prusa-slicer --export-3mf -o layer_01.3mf layer_01.stl", FORMAT_3MF, NULL},
    {"prusa-slicer", "prusa-slicer --export-3mf --merge -o layer_01.3mf layer_0?.stl", FORMAT_3MF,
     "more than one"},
};

START_TEST(a_plate_that_another_program_saved_reads_or_is_refused)
{
    struct fixture *fixture = written_as(FORMAT_STL | FORMAT_3MF);
    char *probe =
        arena_adopt(&fixture->design.arena, mem_printf("command -v %s", resaved[_i].program));
    if (!program_works(resaved[_i].program, probe))
        return;
    program_run(NULL, "cd '%s' && %s", scratch("out"), resaved[_i].command);
    fixture->design.formats = resaved[_i].format;
    if (resaved[_i].refusal)
        assert_unreadable(fixture, resaved[_i].refusal);
    else
        assert_reads_back(fixture, 0, 2, 1e-9);
    ck_assert_ptr_null(strstr(test_messages(), "warning"));
}
END_TEST

/* Python packs the model again, after `model` has been changed by a statement. */
static const struct {
    const char *statement, *refusal;
} repacked[] = {
    {"method = ZIP_STORED", NULL},
    {"zipfile.ZIP64_LIMIT = 10", NULL},
    {"model = model.replace('millimeter', 'micron').replace('@ y=', 'e3@ y=').replace('@ z=', 'e3@ "
     "z=').replace('@/>\\n<v', 'e3@/>\\n<v').replace('@/>\\n</v', 'e3@/>\\n</v')",
     NULL},
    {"model = model.replace(' transform=@1 0 0 0 1 0 0 0 1 16 14 0@', '')", NULL},
    {"method = ZIP_BZIP2", "a method that 3MF does not allow"},
    {"model = model.replace('millimeter', 'cubit')", "the unit is not"},
    {"model = model.replace('v1=@0@', 'v1=@99999@')", "a vertex that the mesh does not have"},
    {"model = model.replace('z=@0@', 'z=@nan@')", "line 8 of the model: a vertex needs numbers"},
    {"model = model.replace('transform=@1', 'transform=@-1')", "mirrored"},
    {"model = model.replace('<model', '<!DOCTYPE model [<!ENTITY a @b@>]><model')", "no DOCTYPE"},
    {"model = model[:-20]", "the XML is damaged"},
    {"model = model.replace('<mesh>', '<mesh>' + ' ' * 30000000)", "over 100 times its size"},
};

START_TEST(a_repacked_model_reads_or_is_refused)
{
    if (!program_works("Python", PYTHON " -c 'import zipfile, bz2'"))
        return;
    struct fixture *fixture = written_as(FORMAT_3MF);
    struct strbuf script = {0};
    strbuf_printf(&script,
                  "import sys, zipfile\nfrom zipfile import *\nmethod = ZIP_DEFLATED\n"
                  "model = ZipFile(sys.argv[1]).read('3D/3dmodel.model').decode()\n"
                  "model = model.replace(chr(34), '@')\n%s\n"
                  "with ZipFile(sys.argv[1], 'w', method) as archive:\n"
                  "    archive.writestr('Metadata/note.txt', 'note')\n"
                  "    archive.writestr('3D/Plate.MODEL', model.replace('@', chr(34)))\n",
                  repacked[_i].statement);
    program_run(NULL, PYTHON " '%s' '%s'", scratch_text("repack.py", strbuf_text(&script)),
                scratch("out/layer_01.3mf"));
    strbuf_free(&script);
    if (repacked[_i].refusal)
        assert_unreadable(fixture, repacked[_i].refusal);
    else
        assert_reads_back(fixture, 0, 2, 2e-10);
}
END_TEST

START_TEST(a_3mf_lies_in_the_positive_octant)
{
    if (!program_works("PrusaSlicer", "command -v prusa-slicer"))
        return;
    struct fixture *fixture = fixture_new();
    fixture->design.formats = FORMAT_3MF;
    fixture->layer.pitch = 0.777e-3;
    fixture_write(fixture, random_levels);
    program_run(NULL, "cd '%s' && prusa-slicer --export-stl -o placed.stl layer_01.3mf",
                scratch("out"));
    struct solid placed = solid_load(scratch("out/placed.stl"));
    for (int axis = 0; axis < 3; axis++)
        ck_assert_double_eq_tol(placed.low[axis], 0, 1e-5);
}
END_TEST

START_TEST(formats_that_disagree_are_refused_by_name)
{
    struct fixture *fixture = written_as(FORMAT_STL | FORMAT_3MF | FORMAT_PNG);
    assert_reads_back(fixture, 0, 2, 2e-10);
    uint16_t *level = &fixture->model.level[3 * 24 + 5];
    *level = *level ? *level - 1 : 1;
    fixture->design.formats = formats[_i].format;
    ck_assert(fixture_write_files(fixture, NULL));
    fixture->design.formats = FORMAT_STL | FORMAT_3MF | FORMAT_PNG;
    assert_unreadable(fixture, _i == 2 ? "layer_01.stl and layer_01.png are different plates"
                                       : "layer_01.stl and layer_01.3mf are different plates");
    assert_message("row 3, column 5");
    for (int other = 0; other < 3; other++)
        ck_assert(other == _i || remove(scratch(formats[other].name)) == 0);
    assert_reads_back(fixture, 0, 2, formats[_i].slack);
}
END_TEST

START_TEST(a_spoilt_stl_is_refused)
{
    struct fixture *fixture = written_as(FORMAT_STL);
    const char *name = "out/layer_01.stl";
    size_t size;
    char *bytes = file_bytes(scratch(name), &size);
    memcpy(bytes, "solid ", sizeof "solid ");
    scratch_file(name, bytes, size);
    assert_reads_back(fixture, 0, 2, 2e-10);
    scratch_file(name, bytes, size - 1);
    assert_unreadable(fixture, "the file is cut short");
    memset(bytes + 84 + 50 + 12, 0xFF, 4);
    scratch_file(name, bytes, size);
    assert_unreadable(fixture, "triangle 2 has a corner that is not a number");
    memset(bytes + 80, 0xFF, 4);
    scratch_file(name, bytes, size);
    assert_unreadable(fixture, "the header claims 4294967295 triangles");
    memset(bytes + 80, 0, 4);
    scratch_file(name, bytes, 84);
    assert_unreadable(fixture, "no triangles");
    ck_assert_int_eq(remove(scratch(name)), 0);
    assert_unreadable(fixture, "layer_01.stl is missing");
}
END_TEST

START_TEST(a_changed_plate_is_read_as_it_now_is)
{
    struct fixture *fixture = written_as(FORMAT_STL);
    size_t size;
    char *bytes = file_bytes(scratch("out/layer_01.stl"), &size);
    struct facet *facets = (struct facet *)(bytes + 84);
    for (size_t corner = 0; corner < (size - 84) / 50 * 3; corner++)
        facets[corner / 3].corner[corner % 3][2] *= 0.9F;
    scratch_file("out/layer_01.stl", bytes, size);
    for (int level = 0; level < fixture->medium.levels; level++)
        fixture->medium.height[level] = 0.9 * (0.5e-3 + fixture->medium.height[level]) - 0.5e-3;
    assert_reads_back(fixture, 0, 2, 5e-10);
}
END_TEST

/* A second copy of the plate, half as tall, goes inside the first: as a solid, or as a cavity. */
START_TEST(a_hollow_plate_is_refused)
{
    struct fixture *fixture = written_as(FORMAT_STL);
    size_t size;
    const char *bytes = file_bytes(scratch("out/layer_01.stl"), &size);
    uint32_t count = (uint32_t)((size - 84) / 50), both = 2 * count;
    struct strbuf file = {0};
    strbuf_append(&file, bytes, size);
    memcpy(file.data + 80, &both, sizeof both);
    for (uint32_t i = 0; i < count; i++) {
        struct facet facet = ((const struct facet *)(bytes + 84))[i], inner = facet;
        for (int corner = 0; corner < 3; corner++)
            for (int axis = 0; axis < 3; axis++) {
                float at = facet.corner[_i ? 2 - corner : corner][axis];
                inner.corner[corner][axis] = axis < 2 ? at : 0.1F + at / 2;
            }
        strbuf_append(&file, &inner, sizeof inner);
    }
    scratch_file("out/layer_01.stl", file.data, file.length);
    strbuf_free(&file);
    if (_i)
        assert_unreadable(fixture, "air under its top at 1920 of 1920 samples");
    else
        assert_reads_back(fixture, 0, 2, 2e-10);
}
END_TEST

START_TEST(a_turned_or_mirrored_plate_is_noticed)
{
    static const char *const changes[] = {"--z-rotate=180", "--yz-mirror", "--xz-mirror"};
    if (!program_works("admesh", "command -v admesh"))
        return;
    struct fixture *fixture = written_as(FORMAT_STL);
    program_run(NULL, "cd '%s' && admesh %s -b layer_01.stl layer_01.stl", scratch("out"),
                changes[_i]);
    struct surface surface;
    ck_assert(fixture_read(fixture, 0, 1, &surface));
    surface_free(&surface);
    assert_message("warning: the plate's key is not in its place");
}
END_TEST

START_TEST(a_height_map_of_another_size_is_refused)
{
    struct fixture *fixture = written_as(FORMAT_PNG);
    fixture->design.layers.list[0].pixels = (struct shape){20, 24};
    assert_unreadable(fixture, "the height map is 24 x 20 pixels, and the layer is 20 x 24");
}
END_TEST

/* Only an STL has no checksum, so only it may read otherwise than it was written. */
START_TEST(damage_anywhere_is_refused_or_harmless)
{
    struct fixture *fixture = fixture_new();
    fixture->layer.pixels = (struct shape){4, 3};
    fixture->design.print.frame = 0;
    fixture->design.formats = formats[_i].format;
    fixture_write(fixture, random_levels);
    size_t size;
    char *bytes = file_bytes(scratch(formats[_i].name), &size);
    struct random random = random_stream(1, "damage", _i);
    for (int trial = 0; trial < 400; trial++) {
        size_t at = random_below(&random, size);
        char kept = bytes[at];
        bytes[at] = (char)random_bits(&random);
        scratch_file(formats[_i].name, bytes, trial % 4 ? size : at);
        bytes[at] = kept;
        int errors = test_diag()->errors;
        struct surface surface;
        bool read = fixture_read(fixture, 0, 2, &surface);
        surface_free(&surface);
        ck_assert_int_eq(test_diag()->errors - errors, !read);
        if (read && formats[_i].format != FORMAT_STL)
            assert_reads_back(fixture, 0, 2, formats[_i].slack);
    }
}
END_TEST

START_TEST(running_out_of_memory_is_reported)
{
    struct fixture *fixture = written_as(formats[_i].format | FORMAT_PNG);
    struct folder *folder = folder_open(scratch("out"), test_diag());
    const char *directory = scratch("out");
    bool unused = false, ok = false;
    struct json_cursor layers[2] = {{NULL, &unused}, {NULL, &unused}};
    for (long count = 0; !ok; count++) {
        struct surface surface = {0};
        int errors = test_diag()->errors;
        mem_fail_after(count);
        ok = print_emitter.write(&fixture->stack, folder, layers, test_diag()) &&
             print_emitter.read(&fixture->stack, directory, 0, 1, &surface, test_diag());
        mem_fail_after(-1);
        surface_free(&surface);
        ck_assert_int_eq(test_diag()->errors > errors, !ok);
    }
    folder_close(folder);
    ck_assert_int_eq(test_diag()->status, D2NNC_SYSTEM_FAILURE);
    assert_reads_back(fixture, 1, 2, formats[_i].slack);
}
END_TEST

void add_file_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_format_reads_back_and_never_varies, 0, COUNT_OF(formats));
    tcase_add_test(tests, a_second_stack_has_its_own_folder_and_levels);
    tcase_add_test(tests, pillow_reads_the_height_map);
    tcase_add_loop_test(tests, a_plate_that_another_program_saved_reads_or_is_refused, 0,
                        COUNT_OF(resaved));
    tcase_add_loop_test(tests, a_repacked_model_reads_or_is_refused, 0, COUNT_OF(repacked));
    tcase_add_test(tests, a_3mf_lies_in_the_positive_octant);
    tcase_add_loop_test(tests, formats_that_disagree_are_refused_by_name, 0, COUNT_OF(formats));
    tcase_add_test(tests, a_spoilt_stl_is_refused);
    tcase_add_test(tests, a_changed_plate_is_read_as_it_now_is);
    tcase_add_loop_test(tests, a_hollow_plate_is_refused, 0, 2);
    tcase_add_loop_test(tests, a_turned_or_mirrored_plate_is_noticed, 0, 3);
    tcase_add_test(tests, a_height_map_of_another_size_is_refused);
    tcase_add_loop_test(tests, damage_anywhere_is_refused_or_harmless, 0, COUNT_OF(formats));
    tcase_add_loop_test(tests, running_out_of_memory_is_reported, 0, COUNT_OF(formats));
}
