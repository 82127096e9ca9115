/* Text files, words, numbers and rows. */
#include "base/numeric.h"
#include "base/text.h"
#include "tests/support/support.h"

#include <unistd.h>
#include <zlib.h>

enum { LIMIT = 1 << 20 };

struct bytes {
    const char *data;
    size_t count;
};
#define BYTES(literal)                                                                             \
    {                                                                                              \
        (literal), sizeof(literal) - 1                                                             \
    }

static void assert_reads(const char *path, const char *expected)
{
    struct strbuf text = {0};
    ck_assert_msg(text_read(path, LIMIT, &text, test_diag()), "%s", test_messages());
    ck_assert_str_eq(text.data, expected);
    strbuf_free(&text);
}

static void assert_refused(const char *path, size_t limit, const char *message)
{
    struct strbuf text = {0};
    ck_assert(!text_read(path, limit, &text, test_diag()));
    ck_assert_int_eq(test_diag()->status, D2NNC_BAD_INPUT);
    assert_message(message);
    strbuf_free(&text);
}

START_TEST(every_encoding_and_line_end_gives_the_same_text)
{
    static const struct bytes ways[] = {BYTES("8 \xC2\xB5m\n\n\xE2\x82\xAC\n"),
                                        BYTES("\xEF\xBB\xBF"
                                              "8\xC2\xA0\xC2\xB5m\r\n\r\n\xE2\x82\xAC"),
                                        BYTES("8\xA0\xB5m\r\r\x80\r\x1A"),
                                        BYTES("\xFF\xFE"
                                              "8\0 \0\xB5\0m\0\r\0\n\0\r\0\n\0\xAC\x20"),
                                        BYTES("\0"
                                              "8\0 \0\xB5\0m\0\n\0\n\x20\xAC")};
    assert_reads(scratch_file("a.txt", ways[_i].data, ways[_i].count), "8 \u00b5m\n\n\u20ac\n");
}
END_TEST

START_TEST(a_stray_byte_spoils_no_other_character)
{
    assert_reads(scratch_text("mixed.txt", "\xC2\xB5m ni\xF1o \x81 \xE7\x8A\xAC \xC2"),
                 "\u00b5m ni\u00f1o \ufffd \u72ac \u00c2\n");
    assert_reads(scratch_file("halves.txt", "a\0\x3D\xD8z\0\x2C\xDDz\0z", 11),
                 "a\ufffdz\ufffdz\ufffd\n");
}
END_TEST

START_TEST(characters_survive_the_ends_of_blocks)
{
    struct strbuf narrow = {0}, wide = {0}, clean = {0};
    strbuf_append(&wide, "\xFF\xFE", 2);
    for (int i = 0; i < 70000; i++) { /* 7 and 10 bytes, which do not divide a block */
        strbuf_puts(&narrow, "a\U0001F52C\r\n");
        strbuf_append(&wide, "a\0\x3D\xD8\x2C\xDD\r\0\n\0", 10);
        strbuf_puts(&clean, "a\U0001F52C\n");
    }
    assert_reads(scratch_file("narrow.txt", narrow.data, narrow.length), clean.data);
    assert_reads(scratch_file("wide.txt", wide.data, wide.length), clean.data);
    strbuf_free(&narrow);
    strbuf_free(&wide);
    strbuf_free(&clean);
}
END_TEST

START_TEST(gzip_is_unpacked_within_the_limit)
{
    const char *path = scratch("a.gz");
    gzFile packed = gzopen(path, "wb");
    ck_assert(packed && gzputs(packed, "one two three\n") > 0 && gzclose(packed) == Z_OK);
    assert_reads(path, "one two three\n");
    assert_refused(path, 13, "too large");
    ck_assert_int_eq(truncate(path, 20), 0);
    assert_refused(path, LIMIT, "cut short");
}
END_TEST

START_TEST(what_is_not_text_is_named)
{
    assert_refused(scratch("none.txt"), LIMIT, "cannot read");
    assert_refused(scratch(""), LIMIT, "this is a folder");
    assert_refused(scratch_text("book.csv", "PK\3\4..."), LIMIT, "workbook");
    assert_refused(scratch_file("image.csv", "\x89PNG\0\0", 6), LIMIT, "not a text file");
}
END_TEST

START_TEST(slips_are_matched_and_strangers_are_not)
{
    static const char *const words[] = {"pitch", "pixels", "spacing", "n"};
    ck_assert_pstr_eq(text_nearest("ptich", words, COUNT_OF(words)), "pitch");
    ck_assert_pstr_eq(text_nearest("PIXEL", words, COUNT_OF(words)), "pixels");
    ck_assert_ptr_null(text_nearest("wavelength", words, COUNT_OF(words)));
    ck_assert_ptr_null(text_nearest("x", words, COUNT_OF(words)));
    ck_assert(text_same("THz", "thz") && !text_same("TH", "thz") && !text_same("thz", "TH"));
    ck_assert(text_ends_with("a.YAML", ".yaml") && !text_ends_with("ml", ".yaml"));
    char padded[] = " \t a b\r\n";
    ck_assert_str_eq(text_trim(padded), "a b");
}
END_TEST

START_TEST(a_number_is_the_whole_text)
{
    static const char *const refused[] = {"", "1,", "1,2,3", "1.2,3", "1 2", "3 mm", "\u2212-1"};
    double value = 0;
    ck_assert(text_number("255", false, &value) && value == 255);
    ck_assert(text_number("12345678901", false, &value) && value == 12345678901.0);
    ck_assert(text_number("\u22121,5e-3", true, &value) && value == -1.5e-3);
    ck_assert(!text_number("1,5", false, &value));
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        ck_assert_msg(!text_number(refused[i], true, &value), "%s", refused[i]);
}
END_TEST

START_TEST(rows_are_split_at_the_files_own_separator)
{
    static const char *const cases[][2] = {
        {"a, b\n\n1,2,,\n", "1<a><b>3<1><2>"},
        {"0,5;1,5\n", "1<0,5><1,5>"},
        {"a b\t\tc\n1\t2\t3\n", "1<a b><><c>2<1><2><3>"},
        {"  1   2\n", "1<1><2>"},
        {"\"\" \"a b\"\tc\n1 \t2 3 \n", "1<><a b><c>2<1><2><3>"},
        {"\"Run 2, 5 mm\n\" a \" ,b\"\n1,2\n", "1<Run 2, 5 mm>2<a><b\">3<1><2>"},
        {"\"k\" (loss); \"n\"1;eps\";x\n1;2;3;4\n", "1<k (loss)><n1><eps\"><x>2<1><2><3><4>"},
        {"sep=;\na;b\n", "2<a><b>"},
        {"\"say \"\"a,b\"\"\",1,2\n", "1<say \"a,b\"><1><2>"},
        {"# x,y\n// z\n1,2\n#N/A,3\n", "1#<x><y>2#<z>3<1><2>4<#N/A><3>"}};
    struct text_rows *rows =
        text_rows_open(scratch_text("a.csv", cases[_i][0]), LIMIT, test_diag());
    ck_assert_ptr_nonnull(rows);
    struct strbuf seen = {0};
    for (struct text_row row; text_rows_next(rows, &row);) {
        strbuf_printf(&seen, "%d%s", row.line, row.comment ? "#" : "");
        for (int i = 0; i < row.count; i++)
            strbuf_printf(&seen, "<%s>", row.field[i]);
    }
    ck_assert(text_rows_close(rows));
    ck_assert_str_eq(strbuf_text(&seen), cases[_i][1]);
    strbuf_free(&seen);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_encoding_and_line_end_gives_the_same_text, 0, 5);
    tcase_add_test(tests, a_stray_byte_spoils_no_other_character);
    tcase_add_test(tests, characters_survive_the_ends_of_blocks);
    tcase_add_test(tests, gzip_is_unpacked_within_the_limit);
    tcase_add_test(tests, what_is_not_text_is_named);
    tcase_add_test(tests, slips_are_matched_and_strangers_are_not);
    tcase_add_test(tests, a_number_is_the_whole_text);
    tcase_add_loop_test(tests, rows_are_split_at_the_files_own_separator, 0, 10);
}
