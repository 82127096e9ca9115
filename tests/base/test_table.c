/* Tables as people save them. */
#include "base/numeric.h"
#include "base/random.h"
#include "base/strbuf.h"
#include "base/table.h"
#include "tests/support/support.h"

#include <string.h>

static const char *const same_tables[] = {
    "grey,depth (nm)\n0,0.5\n128,-12.25\n255,1000\n",
    "\xEF\xBB\xBFgrey;depth [nm]\r\n0;0,5\r\n128;-12,25\r\n255;1000\r\n;\r\n",
    "sep=;\ngrey;depth/nm\n0;5E-1\n128;\u221212.25\n255;1.0E+03",
    "Contrast curve\nmeasured on 3 May 2021\n\ngrey\tdepth_nm\n0\t0.5\n\n128\t-12.25\n255\t1000\n",
    "# grey  depth in nm\n   0    0.5\n# dose raised\n 128  -12.25\n 255 1000\nend of run\n",
    "Run of 3 May 2021\ngrey depth (nm)\n0 0.5\n128 -12.25\n255 1000\n",
    "grey,depth\n-,nm\n0,0.5\n128,-12.25\n255,1000\n",
    "\"grey\",\"depth, nanometres\"\n\"0\",\"0,5\"\n\"128\",\"-12,25\"\n\"255\",\"1000\"\n",
    "pad,grey,,depth (nm),note\nA,0,,0.5,\nB,128,,-12.25,rough\nC,255,,1000,\n",
    "| grey | depth (nm) |\n| --- | --- |\n| 0 | 0.5 |\n| 128 | -12.25 |\n| 255 | 1000 |\n"};

static const char *const bad_tables[][2] = {
    {"", ":0: error: there are no rows"},
    {"grey,depth\n", ":0: error: there are no rows"},
    {"a,b\n1,2\n3,n/a\n", ":3: error: \"n/a\" in column 2 is not a number"},
    {"a,b\n1,2\n3,4 nm\n", ":3: error: \"4 nm\" in column 2"},
    {"a,b\n1,2\n3,\n5,6\n", ":3: error: column 2 has no value"},
    {"a,b\n1,\n3,4\n", ":2: error: column 2 has no value"},
    {"a;b\n-;nm\n1\n2\n3;4\n", ":3: error: column 2 has no value"},
    {"pad,a,b\nA,1,\nB,3,4\n", ":2: error: column 3 has no value"},
    {"a,b\n,2\n3,4\n", ":2: error: column 1 has no value"},
    {"a b c\n1 2 3\n4 6\n", ":3: error: column 3 has no value"},
    {"a,b\n1,2\n3,4,5\n", ":3: error: this row has 3 cells"},
    {"a,b,c\n#DIV/0!,1,2\n3,4,5\n", ":2: error: \"#DIV/0!\" in column 1"},
    {"a,b\n1,2\n#N/A,4\n5,6\n", ":3: error: \"#N/A\" in column 1"},
    {"a,b\nNaN,2\n3,4\n", ":2: error: this row is neither"},
    {"wl,n\n1,2\nwl,k\n1,0\n", ":3: error: there is text in the middle"},
    {"a\tb\n1\t1,234\n", ":2: error: the comma in \"1,234\" may mark decimals or thousands"},
    {"a;b\n1;1.5\n2;2,5\n", ":3: error: \"2,5\" has a comma, but \"1.5\" on line 2"},
    {"a,b\n0,5,1,5\n", ":1: error: there are 2 headings for 4 columns"},
    {"1,x\n2,y\n", "needs 2 columns of numbers, but has 1"}};

START_TEST(a_table_reads_alike_however_it_was_saved)
{
    static const double expected[] = {0, 0.5, 128, -12.25, 255, 1000};
    static const char *const depth[] = {"height", "DEPTH"}, *const part[] = {"dept", "rey"};
    struct table table;
    ck_assert_msg(table_read(scratch_text("t.csv", same_tables[_i]), 2, &table, test_diag()), "%s",
                  test_messages());
    ck_assert(table.rows == 3 && table.columns == 2);
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        ck_assert_double_eq(table.value[i], expected[i]);
    ck_assert_str_eq(table.unit[0], "");
    ck_assert_str_eq(table.unit[1], "nm");
    ck_assert(table_column(&table, depth, 2) == 1 && table_column(&table, part, 2) == -1);
    ck_assert_str_eq(test_messages(), "");
    table_free(&table);
}
END_TEST

START_TEST(a_doubtful_table_is_refused_at_its_line)
{
    struct table table;
    ck_assert(!table_read(scratch_text("t.csv", bad_tables[_i][0]), 2, &table, test_diag()) ||
              !table_check(&table, 0, test_diag()) || !table_check(&table, 1, test_diag()));
    table_free(&table);
    assert_message(bad_tables[_i][1]);
}
END_TEST

static const char *const short_first_rows[] = {"\n1,\n3,4\n", "a b\n1\n3 4\n", "# a,b\n1\n3,4\n"};

START_TEST(a_short_first_row_that_may_be_a_title_is_named)
{
    struct table table;
    ck_assert(table_read(scratch_text("t.csv", short_first_rows[_i]), 2, &table, test_diag()));
    ck_assert(table.rows == 1);
    assert_message(":2: warning: line 2 of");
    table_free(&table);
}
END_TEST

START_TEST(long_random_tables_come_back_exactly)
{
    enum { ROWS = 700, COLUMNS = 3 };
    static double values[ROWS * COLUMNS];
    struct random random = random_stream(1, "table", (uint64_t)_i);
    struct strbuf text = {0};
    strbuf_puts(&text, "# no headings\n");
    for (int i = 0; i < ROWS * COLUMNS; i++) {
        values[i] = random_signed(&random) * pow(10, 9 * random_signed(&random));
        strbuf_printf(&text, "%.17g%c", values[i], i % COLUMNS < COLUMNS - 1 ? ",;\t "[_i] : '\n');
    }
    for (char *point = text.data; _i > 0 && (point = strchr(point, '.'));)
        *point = ',';
    struct table table;
    ck_assert(table_read(scratch_text("t.txt", text.data), 2, &table, test_diag()));
    ck_assert(table.rows == ROWS && table.columns == COLUMNS && table.line[ROWS - 1] == ROWS + 1);
    ck_assert_mem_eq(table.value, values, sizeof values);
    table_free(&table);
    strbuf_free(&text);
}
END_TEST

START_TEST(a_micrometre_in_capitals_is_known)
{
    struct table table;
    ck_assert(table_read(scratch_text("t.csv", "GREY,DEPTH (\u039cM)\n0,1\n9,2\n"), 2, &table,
                         test_diag()));
    ck_assert_str_eq(table.unit[1], "um");
    table_free(&table);
}
END_TEST

START_TEST(running_out_of_memory_is_reported)
{
    const char *path = scratch_text("t.csv", same_tables[3]);
    bool good = false;
    for (long count = 0; !good; count++) {
        struct diag quiet = {0};
        struct table table;
        mem_fail_after(count);
        good = table_read(path, 2, &table, &quiet);
        ck_assert(good == mem_failure_pending());
        mem_fail_after(-1);
        ck_assert_int_eq(quiet.status, good ? D2NNC_OK : D2NNC_SYSTEM_FAILURE);
        table_free(&table);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_micrometre_in_capitals_is_known);
    tcase_add_loop_test(tests, a_table_reads_alike_however_it_was_saved, 0, COUNT_OF(same_tables));
    tcase_add_loop_test(tests, a_doubtful_table_is_refused_at_its_line, 0, COUNT_OF(bad_tables));
    tcase_add_loop_test(tests, a_short_first_row_that_may_be_a_title_is_named, 0,
                        COUNT_OF(short_first_rows));
    tcase_add_loop_test(tests, long_random_tables_come_back_exactly, 0, 4);
    tcase_add_test(tests, running_out_of_memory_is_reported);
}
