/* Masks in and fields out, when memory runs out. */
#include "tests/api/fixture.h"

#include "base/archive.h"
#include "base/mem.h"
#include "base/paths.h"

#define TRAIN SOURCEDIR "/tests/store/format2/train/"

enum { SIDE = 12, IMPORT = 0, FIELDS, CALL_COUNT };

static const char *write_masks(void)
{
    float phase[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++)
        phase[i] = 0.04F * (float)i;
    struct npy layout = {'f', sizeof *phase, .dimensions = 2, .shape = {SIDE, SIDE}};
    struct folder *folder = folder_open(scratch("given"), test_diag());
    struct archive_writer *writer = archive_create(folder, "masks.npz");
    archive_add_array(writer, "layer_1", layout, phase);
    archive_add_array(writer, "layer_2", layout, phase);
    ck_assert(archive_commit(writer));
    folder_close(folder);
    return scratch("given/masks.npz");
}

static d2nnc_status import(const char *masks, const char *folder)
{
    static const char *const settings[] = {"train.epochs=0", "quantize.epochs=0", "harden.epochs=0",
                                           "print.formats=npy"};
    d2nnc_options options = {settings, 4, masks, "verify", .threads = 1};
    return d2nnc_compile(DESIGN, folder, &options, NULL);
}

static d2nnc_status run_fields(const char *compiled, const char *folder)
{
    d2nnc_pictures pictures = {(const char *[]){FIXTURE "/bar.png"}, 1, .folder = folder};
    return d2nnc_run_fields(compiled, &pictures, &(d2nnc_options){.threads = 1}, NULL);
}

START_TEST(any_allocation_may_fail)
{
    const char *masks = write_masks(), *compiled = scratch("compiled");
    ck_assert_int_eq(import(masks, compiled), D2NNC_OK);
    bool failed = true;
    const char *fresh = NULL;
    for (long count = 0; failed; count += fixture_stride(count + 20, 8)) {
        fresh = fixture_folder(count);
        mem_fail_after(count);
        d2nnc_status status = _i == IMPORT ? import(masks, fresh) : run_fields(compiled, fresh);
        failed = !mem_failure_pending();
        mem_fail_after(-1);
        ck_assert_msg(status == D2NNC_OK || (failed && status == D2NNC_SYSTEM_FAILURE),
                      "call %d gave status %d after %ld allocations", _i, status, count);
    }
    char *path = path_join(fresh, _i == IMPORT ? "layer_02.npy" : "bar_fields.npz");
    ck_assert(path_is_file(path));
    mem_free(path);
}
END_TEST

START_TEST(any_allocation_may_fail_in_reading_the_files_of_layers)
{
    static const char *const settings[] = {"data.path=" FIXTURE "/shapes.csv",
                                           "layer[1].file=" TRAIN "layer_01.npy",
                                           "layer[2].file=" TRAIN "layer_02.npy"};
    d2nnc_options options = {settings, 3, .threads = 1};
    bool failed = true;
    for (long count = 0; failed; count += fixture_stride(count + 20, 40)) {
        mem_fail_after(count);
        d2nnc_status status = d2nnc_check(TRAIN "resolved.xml", &options, NULL);
        failed = !mem_failure_pending();
        mem_fail_after(-1);
        ck_assert_msg(status == D2NNC_OK || (failed && status == D2NNC_SYSTEM_FAILURE),
                      "status %d after %ld allocations", status, count);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, any_allocation_may_fail, 0, CALL_COUNT);
    tcase_add_test(tests, any_allocation_may_fail_in_reading_the_files_of_layers);
}
