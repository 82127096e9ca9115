/* Files of bench readings, as people save them, and their faults. */
#include "base/numeric.h"
#include "base/strbuf.h"
#include "data/readings.h"
#include "tests/support/support.h"

#include <string.h>

static const char *clothes[] = {"coat", "shirt", "ankle boot"};

/* Each file holds the images {10, 20, 30, 40.5} of class 2 and {11, 21, 31, 41} of class 1. */
static bool load(const char **names, const char *path, const char *labels)
{
    static const float expected[] = {10, 20, 30, 40.5F, 11, 21, 31, 41};
    struct design design = {.sensor.pixels = {2, 2}};
    struct dataset data = {.class_count = 3, .class_names = names};
    struct readings readings;
    bool ok = readings_load(&design, &data, path, labels, &design.arena, &readings, test_diag());
    if (ok) {
        ck_assert_uint_eq(readings.count, 2);
        ck_assert_mem_eq(readings.value, expected, sizeof expected);
        ck_assert(readings.label[0] == 2 && readings.label[1] == 1);
    }
    design_free(&design);
    return ok;
}

static bool load_text(const char *text, const char *labels)
{
    return load(clothes, scratch_text("r.csv", text),
                labels ? scratch_text("l.txt", labels) : NULL);
}

static const char *const tables[][2] = {
    {"2,10,20,30,40.5\n1,11,21,31,41\n"},
    {"10 20 30 40.5 2.0e0\n11 21 31 41 1\n"},
    {"ankle boot,10,20,30,40.5\nShirt,11,21,31,41"},
    {"\xEF\xBB\xBF"
     "Bench 3\r\n\r\na;b;Label;c;d\r\n10;20;2;30;40,5\r\n11;21;1;31;41\r\n"},
    {",0,1,2,3,label\n0,10,20,30,40.5,2\n1,11,21,31,41,1\n"},
    {"0,1,2,3,4\n2,10,20,30,40.5\n1,11,21,31,41\n"},
    {"# file,class,a,b,c,d\na.png,2,10,20,30,40.5\n# moved\nb.png,1,11,21,31,41\n"},
    {"label,a,b,c,d\n2,10,20,30,40.5\nlabel,a,b,c,d\n1,11,21,31,41\n"},
    {"10,20,30,40.5\n11,21,31,41\n", "label\nankle boot\nshirt\n"},
    {"10,20,30,40.5\n11,21,31,41\n", ",label\n0,2\n1,1\n"},
};

START_TEST(tables_read_alike)
{
    ck_assert_msg(load_text(tables[_i][0], tables[_i][1]), "%s", test_messages());
}

static const char *const faults[][3] = {
    {"", NULL, "no rows of data"},
    {"10,20,30,40\n", NULL, "r.csv:1: error: this row has 4 values"},
    {"2,10,20,30,40\n\n1,11,21\n", NULL, "r.csv:3: error: this row has 3 values"},
    {"2,10,20,30,40\n1,11,,31,41\n", NULL, "r.csv:2: error: the reading \"\" is not"},
    {"2,10,20,30,40\n1,11,21,31,nan\n", NULL, "r.csv:2: error: value 5 of image 2"},
    {"2,10,20,30,40\n1,11,1e300,31,41\n", NULL, "r.csv:2: error: value 3 of image 2"},
    {"2,10,20,30,40\n3,11,21,31,41\n", NULL, "r.csv:2: error: the label \"3\""},
    {"10,20,30,40,coat\n11,21,31,41,shrit\n", NULL, "did you mean \"shirt\""},
    {"2,10,20,30,0\n1,11,21,31,1\n", NULL, "either the first or the last"},
    {"10,20,30,40\n11,21,31,41\n", "1\n2\n0\n", "there are 3 labels"},
    {"2;1.010,5;1.020,5;1.030,5;40\n1;11;21;31;41\n", NULL, "r.csv:1: error: the reading"},
    {"PK\3\4", NULL, "archive"},
};

START_TEST(faults_are_named)
{
    ck_assert(!load_text(faults[_i][0], faults[_i][1]));
    assert_message(faults[_i][2]);
}

START_TEST(numbers_that_name_classes_do_not_count_them)
{
    const char *names[] = {"1", "2", "3"};
    ck_assert(load(names, scratch_text("r.csv", "3,10,20,30,40.5\n2.0,11,21,31,41\n"), NULL));
    ck_assert(!load(names, scratch_text("r.csv", "2,10,20,30,40.5\n0,11,21,31,41\n"), NULL));
    assert_message("the label \"0\"");
}

static const char *save_array(const char *name, const char *shape, bool fortran,
                              const double *values, size_t count)
{
    static const uint16_t one = 1;
    struct strbuf file = {0};
    strbuf_append(&file, "\x93NUMPY\1\0\166\0", 10);
    strbuf_printf(&file, "{'descr': '%cf8', 'fortran_order': %s, 'shape': (%s), }",
                  *(const char *)&one ? '<' : '>', fortran ? "True" : "False", shape);
    strbuf_printf(&file, "%*s\n", (int)(127 - file.length), "");
    strbuf_append(&file, values, count * sizeof *values);
    const char *path = scratch_file(name, file.data, file.length);
    strbuf_free(&file);
    return path;
}

START_TEST(arrays_read_alike)
{
    const double rows[] = {10, 20, 30, 40.5, 2, 11, 21, 31, 41, 1};
    const double fortran[] = {10, 11, 30, 31, 20, 21, 40.5, 41};
    const char *labels = save_array("l.npy", "2,", false, (double[]){2, 1}, 2);
    ck_assert(load(clothes, save_array("r.npy", "2, 5", false, rows, 10), NULL));
    ck_assert(load(clothes, save_array("r.npy", "2, 2, 2", true, fortran, 8), labels));
    ck_assert(!load(clothes, save_array("r.npy", "2, 4, 1", true, fortran, 8), labels));
    assert_message("the array has shape (2, 4, 1), but each image needs 4 readings (2 rows of 2)");
    ck_assert(!load(clothes, save_array("r.npy", "2, 5", false, rows, 9), NULL));
    assert_message("truncated");
}

START_TEST(any_allocation_may_fail)
{
    const char *path = scratch_text("r.csv", tables[8][0]);
    const char *labels = scratch_text("l.txt", tables[8][1]);
    for (long count = 0, done = false; !done; count++) {
        mem_fail_after(count);
        bool ok = load(clothes, path, labels);
        done = mem_failure_pending();
        mem_fail_after(-1);
        ck_assert(ok || (!done && test_diag()->status == D2NNC_SYSTEM_FAILURE));
    }
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, tables_read_alike, 0, COUNT_OF(tables));
    tcase_add_loop_test(tests, faults_are_named, 0, COUNT_OF(faults));
    tcase_add_test(tests, numbers_that_name_classes_do_not_count_them);
    tcase_add_test(tests, arrays_read_alike);
    tcase_add_test(tests, any_allocation_may_fail);
}
