/* IDX files, named sets, splits, and running out of memory. */
#include "tests/support/support.h"

#include "base/image.h"
#include "base/numeric.h"
#include "base/random.h"
#include "data/data.h"
#include "data/raw.h"

#include <matio.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { ROWS = 2, COLUMNS = 3, AREA = ROWS * COLUMNS, MOST = 1000 };

static struct design design_for(const char *path)
{
    return (struct design){
        .path = "design.xml",
        .seed = 1,
        .data = {.path = path, .validation = -1, .validation_share = -1, .transpose = -1}};
}

static void save(const char *name, const uint8_t *bytes, size_t count, bool gzipped)
{
    gzFile file = gzopen(scratch(name), gzipped ? "wb" : "wbT");
    ck_assert_int_eq(gzwrite(file, bytes, (unsigned)count), count);
    ck_assert_int_eq(gzclose(file), Z_OK);
}

/* A picture holds its index, its label, and then 200, 201 and 202. */
static void save_part(const char *part, const uint8_t *label, int count, bool gzipped)
{
    uint8_t bytes[16 + MOST * AREA] = {0, 0, 8, 3,    0, 0, count >> 8, count & 255,
                                       0, 0, 0, ROWS, 0, 0, 0,          COLUMNS};
    for (int i = 0; i < count; i++)
        memcpy(bytes + 16 + i * AREA, (uint8_t[]){i >> 8, i & 255, label[i], 200, 201, 202}, AREA);
    char name[64];
    snprintf(name, sizeof name, "%s-images-idx3-ubyte", part);
    save(name, bytes, 16 + count * AREA, gzipped);
    bytes[3] = 1;
    memcpy(bytes + 8, label, count);
    snprintf(name, sizeof name, "%s-labels-idx1-ubyte", part);
    save(name, bytes, 8 + count, gzipped);
}

/* 120 pictures to train on and 30 to test, with labels 1, 4 and 7 in turn. */
static struct design save_mixed(bool gzipped)
{
    uint8_t label[120];
    for (int i = 0; i < 120; i++)
        label[i] = 1 + i % 3 * 3;
    save_part("train", label, 120, gzipped);
    save_part("t10k", label, 30, gzipped);
    return design_for(scratch(""));
}

static struct dataset load(const struct design *design)
{
    struct dataset data;
    ck_assert_msg(data_load(design, NULL, &data, test_diag()), "%s", test_messages());
    return data;
}

static void assert_refused(const struct design *design, const char *message)
{
    struct dataset data;
    ck_assert(!data_load(design, NULL, &data, test_diag()));
    ck_assert_int_eq(test_diag()->status, D2NNC_BAD_INPUT);
    assert_message(message);
    dataset_free(&data);
}

static int index_of(const struct images *images, size_t picture)
{
    return images->grey[picture * AREA] << 8 | images->grey[picture * AREA + 1];
}

START_TEST(validation_is_the_last_twelfth)
{
    struct design design = save_mixed(_i);
    struct dataset data = load(&design);
    ck_assert(data.train.count == 110 && data.validation.count == 10 && data.test.count == 30);
    ck_assert(data.train.shape.columns == COLUMNS && data.train.shape.rows == ROWS);
    for (size_t i = 0; i < 10; i++) {
        ck_assert_int_eq(index_of(&data.validation, i), 110 + i);
        ck_assert_int_eq(data.test.label[i], i % 3);
    }
    ck_assert_int_eq(data.class_count, 3);
    ck_assert_str_eq(data.class_names[2], "7");
    ck_assert_str_eq(test_messages(), "");
    dataset_free(&data);
}
END_TEST

START_TEST(attributes_take_effect)
{
    struct design design = save_mixed(false);
    design.data.validation_share = 0.25;
    design.data.train_limit = 20;
    design.data.test_limit = 5;
    design.data.transpose = 1;
    design.data.invert = true;
    struct dataset data = load(&design);
    ck_assert(data.train.count == 20 && data.validation.count == 30 && data.test.count == 5);
    ck_assert(data.test.shape.columns == ROWS && data.test.shape.rows == COLUMNS);
    const uint8_t first[AREA] = {255, 55, 255 - 90, 54, 254, 53};
    ck_assert_mem_eq(data.validation.grey, first, AREA);
    dataset_free(&data);
    design.data.validation = 120;
    assert_refused(&design, "leaves none of the 120");
}
END_TEST

START_TEST(a_new_test_set_leaves_the_fingerprint)
{
    struct design design = save_mixed(false);
    struct dataset before = load(&design);
    design.data.test_limit = 9;
    struct dataset fewer = load(&design);
    design.data.invert = true;
    struct dataset inverted = load(&design);
    ck_assert(fewer.fingerprint == before.fingerprint);
    ck_assert(fewer.test_fingerprint != before.test_fingerprint);
    ck_assert(inverted.fingerprint != before.fingerprint);
    dataset_free(&before);
    dataset_free(&fewer);
    dataset_free(&inverted);
}
END_TEST

START_TEST(every_truncation_is_refused)
{
    struct design design = save_mixed(_i);
    const char *path = scratch("t10k-images-idx3-ubyte");
    struct stat status;
    ck_assert_int_eq(stat(path, &status), 0);
    for (off_t size = status.st_size - 1; size >= 0; size--) {
        int errors = test_diag()->errors;
        ck_assert_int_eq(truncate(path, size), 0);
        assert_refused(&design, "t10k-images-idx3-ubyte");
        ck_assert_int_eq(test_diag()->errors, errors + 1);
    }
    assert_message("truncated");
    assert_message("download the file again");
    ck_assert_int_eq(unlink(path), 0);
    assert_refused(&design, "no IDX file of test images");
}
END_TEST

/* Checks that each class has its share of the set, and counts the pictures in `seen`. */
static void check_share(const struct images *images, const int *size, int classes, int total,
                        int *seen)
{
    int of[MAX_CLASSES] = {0};
    for (size_t i = 0; i < images->count; i++) {
        ck_assert_int_eq(images->grey[i * AREA + 2], images->label[i]);
        of[images->label[i]]++;
        seen[index_of(images, i)]++;
    }
    for (int c = 0; c < classes; c++) {
        ck_assert_int_gt(of[c], 0);
        ck_assert_double_eq_tol(of[c], (double)size[c] * (double)images->count / total, 4);
    }
}

START_TEST(splits_are_stratified_disjoint_and_seeded)
{
    struct random random = random_stream(1, "sizes", _i);
    int classes = 2 + (int)random_below(&random, 4), size[5], total = 0, seen[MOST] = {0};
    uint8_t label[MOST];
    for (int c = 0; c < classes; total += size[c++]) {
        size[c] = 3 + (int)random_below(&random, _i % 2 ? 190 : 12);
        memset(label + total, c, size[c]);
    }
    save_part("all", label, total, false);
    struct design design = design_for(scratch(""));
    struct dataset data = load(&design), again = load(&design);
    check_share(&data.train, size, classes, total, seen);
    check_share(&data.validation, size, classes, total, seen);
    check_share(&data.test, size, classes, total, seen);
    for (int i = 0; i < total; i++)
        ck_assert_int_eq(seen[i], 1);
    design.seed = 2;
    struct dataset other = load(&design);
    ck_assert(again.fingerprint == data.fingerprint && other.fingerprint != data.fingerprint);
    dataset_free(&data);
    dataset_free(&again);
    dataset_free(&other);
}
END_TEST

START_TEST(classes_are_checked)
{
    uint8_t label[40] = {0};
    struct design design = design_for(scratch(""));
    save_part("train", label, 40, false);
    assert_refused(&design, "at least two classes");
    memset(label, 1, 8);
    save_part("train", label, 40, false);
    struct dataset data = load(&design);
    assert_message("unbalanced: \"0\" has 32 pictures and \"1\" has 8");
    dataset_free(&data);
    save_part("test", (uint8_t[]){0, 1, 2}, 3, false);
    assert_refused(&design, "class \"2\" has no training picture");
}
END_TEST

START_TEST(named_sets_are_found_in_order)
{
    struct design design = design_for(NULL);
    design.data.dataset = "fashion-sample";
    ck_assert_int_eq(setenv("D2NNC_DATA", scratch("first"), 1), 0);
    ck_assert_int_eq(setenv("XDG_DATA_HOME", scratch("last"), 1), 0);
    struct dataset data = load(&design);
    ck_assert_int_eq(data.train.count + data.validation.count + data.test.count, 3000);
    ck_assert_str_eq(data.class_names[9], "Ankle boot");
    dataset_free(&data);

    design.data.dataset = "emnist-balanced";
    if (access("/usr/share/datasets/emnist-balanced", F_OK) != 0) {
        assert_refused(&design, "first/emnist-balanced, /usr/share/datasets/emnist-balanced, ");
        assert_message("d2nnc-fetch emnist-balanced");
    }
    save_part("emnist-balanced-train", (uint8_t[]){10, 46, 10, 46, 10, 46}, 6, true);
    save_part("emnist-digits-train", (uint8_t[]){1, 2}, 2, true);
    ck_assert(mkdir(scratch("first"), 0700) == 0 &&
              symlink("..", scratch("first/emnist-balanced")) == 0);
    data = load(&design);
    ck_assert_int_eq(data.train.shape.rows, COLUMNS);
    ck_assert_str_eq(data.class_names[0], "A");
    ck_assert_str_eq(data.class_names[1], "t");
    dataset_free(&data);
}
END_TEST

static const char *save_picture(const char *name)
{
    struct strbuf png = {0};
    image_encode_png(&(struct image){3, 1, 1, 8, (uint16_t[]){0, 90, 255}}, &png);
    const char *path = scratch_file(name, png.data, png.length);
    strbuf_free(&png);
    return path;
}

START_TEST(one_picture_is_resampled_by_area)
{
    struct design design = design_for(NULL);
    design.data.invert = true;
    uint8_t meant[2] = {255 - 30, 255 - 200};
    struct dataset data = {.test.shape = {2, 1}};
    ck_assert(data_read_picture(&design, &data, save_picture("shirt.png"), &data.arena, &data.train,
                                test_diag()));
    ck_assert(data.train.grey && memcmp(data.train.grey, meant, sizeof meant) == 0);
    ck_assert_ptr_null(data.train.value);
    dataset_free(&data);
}
END_TEST

START_TEST(values_past_the_limit_are_rounded_with_a_warning)
{
    struct raw raw = {.diag = test_diag(), .path = "large.npz"};
    raw_deepen(&raw, 429000000);
    ck_assert(raw.deep && !raw.diag->warning_count);
    raw_deepen(&raw, 430000000);
    ck_assert(!raw.deep);
    ck_assert_ptr_nonnull(strstr(test_messages(), "rounded to 8 bits"));
}
END_TEST

static const char *save_matlab(void)
{
    double pixels[2 * 2 * 9], labels[9];
    for (int i = 0; i < 36; i++) {
        pixels[i] = 100 * i;
        labels[i / 4] = 1 + i / 4 % 2;
    }
    matvar_t *variables[] = {
        Mat_VarCreate("x", MAT_C_DOUBLE, MAT_T_DOUBLE, 3, (size_t[]){2, 2, 9}, pixels, 0),
        Mat_VarCreate("y", MAT_C_DOUBLE, MAT_T_DOUBLE, 2, (size_t[]){1, 9}, labels, 0),
        Mat_VarCreate("names", MAT_C_CHAR, MAT_T_UINT8, 2, (size_t[]){2, 1}, (char[]){"ab"}, 0)};
    mat_t *file = Mat_CreateVer(scratch("data.mat"), NULL, MAT_FT_MAT5);
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        ck_assert_int_eq(Mat_VarWrite(file, variables[i], MAT_COMPRESSION_ZLIB), 0);
        Mat_VarFree(variables[i]);
    }
    Mat_Close(file);
    return scratch("data.mat");
}

static struct design save_form(int form)
{
    if (form == 3)
        return design_for(save_matlab());
    if (form == 0)
        return save_mixed(true);
    struct design design = design_for(scratch(form == 1 ? "data.csv" : "inputs"));
    if (form == 1) {
        scratch_text("data.csv", "label,p1,p2,p3,p4\na,0,9,8,99\nb,1,2,3,4\na,0,9,8,7\nb,1,2,3,4\n"
                                 "a,0,9,8,7\nb,1,2,3,4\n");
        return design;
    }
    ck_assert_int_eq(mkdir(design.data.path, 0700), 0);
    save_picture("inputs/1.png");
    save_picture("inputs/2.png");
    design.task = TASK_IMAGE;
    design.data.targets = design.data.path;
    design.sensor.pixels = (struct shape){2, 2};
    return design;
}

START_TEST(any_allocation_may_fail)
{
    struct design design = save_form(_i);
    struct dataset whole = load(&design);
    long failures = 0;
    for (bool failed = true; failed; failures++) {
        struct diag diag = {0};
        struct dataset data;
        mem_fail_after(failures);
        bool ok = data_load(&design, NULL, &data, &diag);
        failed = !mem_failure_pending();
        mem_fail_after(-1);
        ck_assert_int_eq(diag.status, ok ? D2NNC_OK : D2NNC_SYSTEM_FAILURE);
        ck_assert(ok ? data.fingerprint == whole.fingerprint : failed);
        dataset_free(&data);
        diag_free(&diag);
    }
    ck_assert_int_gt(failures, 10);
    dataset_free(&whole);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, validation_is_the_last_twelfth, 0, 2);
    tcase_add_test(tests, attributes_take_effect);
    tcase_add_test(tests, a_new_test_set_leaves_the_fingerprint);
    tcase_add_loop_test(tests, every_truncation_is_refused, 0, 2);
    tcase_add_loop_test(tests, splits_are_stratified_disjoint_and_seeded, 0, 40);
    tcase_add_test(tests, classes_are_checked);
    tcase_add_test(tests, named_sets_are_found_in_order);
    tcase_add_test(tests, one_picture_is_resampled_by_area);
    tcase_add_test(tests, values_past_the_limit_are_rounded_with_a_warning);
    tcase_add_loop_test(tests, any_allocation_may_fail, 0, 4);
}
