/* The model file: what goes in comes out, its bytes are as documented, and damage is refused. */
#include "tests/support/support.h"

#include "base/random.h"
#include "store/state.h"

#include <stdio.h>
#include <string.h>
#include <zlib.h>

enum { ROOM = 1 << 16, HEAD_VALUES = 5 };

struct bytes {
    size_t count;
    unsigned char at[ROOM];
};

static void load(const char *path, struct bytes *bytes)
{
    FILE *file = fopen(path, "rb");
    ck_assert_ptr_nonnull(file);
    bytes->count = fread(bytes->at, 1, ROOM, file);
    ck_assert(feof(file));
    fclose(file);
}

static void seal(struct bytes *bytes)
{
    unsigned long crc = crc32_z(0, bytes->at, bytes->count - 4);
    for (int i = 0; i < 4; i++)
        bytes->at[bytes->count - 4 + i] = (unsigned char)(crc >> 8 * i);
}

static enum reading try_bytes(const struct bytes *bytes)
{
    struct state state;
    const char *why = NULL;
    enum reading reading =
        state_try_read(scratch_file("copy", bytes->at, bytes->count), &state, &why, test_diag());
    state_free(&state);
    return reading;
}

/* A hybrid with every array, whose values count up from 0. */
static const char *write_sample(void)
{
    struct state state = {.outline = {.test.shape = {4, 3},
                                      .class_count = 2,
                                      .class_names = (const char *[]){"a", "é"},
                                      .location = ""},
                          .levels = {300}};
    struct model *model = &state.model[PASS_TRAIN];
    ck_assert(
        model_new(model, (struct model_shape){1, 2, 1, {3, 1}, true, true, true, HEAD_VALUES}));
    ck_assert(model_add_levels(model));
    for (size_t i = 0; i < model->count; i++)
        model->values[i] = (float)i;
    model->level[5] = 258;
    struct folder *folder = folder_open(scratch("out"), test_diag());
    ck_assert(folder && state_write(&state, folder));
    folder_close(folder);
    state_free(&state);
    return scratch("out/" STATE_FILE);
}

START_TEST(a_model_comes_back_with_its_head)
{
    struct state state;
    ck_assert(state_read(write_sample(), &state, test_diag()));
    const struct model *model = &state.model[PASS_TRAIN];
    ck_assert_uint_eq(model->head_count, HEAD_VALUES);
    ck_assert(model->amplitude[0] == 6 && model->head[0] == 24 && model->weight[0] == 29);
    ck_assert_int_eq(model->level[5], 258);
    ck_assert_str_eq(state.outline.class_names[1], "é");
    state_free(&state);
}
END_TEST

START_TEST(the_bytes_are_little_endian)
{
    static struct bytes bytes;
    load(write_sample(), &bytes);
    ck_assert_mem_eq(bytes.at, "\211D2NN\r\n\032\1\0\0\0DATA", 16);
    /* The weight, 29 as a float; six levels, of which the last is 258; the checksum. */
    ck_assert_mem_eq(bytes.at + bytes.count - 20, "\0\0\350\101\0\0\0\0\0\0\0\0\0\0\2\1", 16);
}
END_TEST

START_TEST(an_unknown_section_is_skipped)
{
    static struct bytes bytes;
    load(write_sample(), &bytes);
    memcpy(bytes.at + bytes.count - 4, "NEXT\2\0\0\0\0\0\0\0hi", 15);
    bytes.count += 14;
    seal(&bytes);
    ck_assert_int_eq(try_bytes(&bytes), READ_WHOLE);
}
END_TEST

START_TEST(every_cut_and_every_changed_byte_is_refused)
{
    static struct bytes bytes;
    load(write_sample(), &bytes);
    for (size_t i = 0; i < bytes.count; i++) {
        bytes.at[i] ^= 0x10;
        ck_assert_int_eq(try_bytes(&bytes), i >= 8 && i < 12 ? READ_NEWER : READ_DAMAGED);
        bytes.at[i] ^= 0x10;
    }
    while (bytes.count--)
        ck_assert_int_eq(try_bytes(&bytes), READ_DAMAGED);
}
END_TEST

/* A count that a changed byte makes huge is damage, and never a wish for that much memory. */
START_TEST(nonsense_under_a_right_checksum_is_survived)
{
    static struct bytes whole, bytes;
    struct random random = random_stream(1, "model bytes", 0);
    int refused = 0;
    load(SOURCEDIR "/tests/store/format1/layers/" STATE_FILE, &whole);
    ck_assert_int_eq(try_bytes(&whole), READ_WHOLE);
    for (int attempt = 0; attempt < 1000; attempt++) {
        bytes = whole;
        bytes.at[12 + random_below(&random, bytes.count - 12)] =
            (unsigned char)random_bits(&random);
        seal(&bytes);
        enum reading reading = try_bytes(&bytes);
        ck_assert(reading == READ_WHOLE || reading == READ_DAMAGED);
        refused += reading == READ_DAMAGED;
    }
    ck_assert_int_gt(refused, 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_model_comes_back_with_its_head);
    tcase_add_test(tests, the_bytes_are_little_endian);
    tcase_add_test(tests, an_unknown_section_is_skipped);
    tcase_add_test(tests, every_cut_and_every_changed_byte_is_refused);
    tcase_add_test(tests, nonsense_under_a_right_checksum_is_survived);
}
