/* The model file and checkpoints: what goes in comes out, and damage is refused. */
#include "tests/support/support.h"

#include "tests/store/sample.h"

#include <stdio.h>
#include <string.h>

enum { ROOM = 1 << 16 };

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

/* Whatever is read must be `wanted`. */
static enum reading try_file(const char *path, const struct state *wanted)
{
    struct state state;
    const char *why = NULL;
    enum reading reading = state_try_read(path, &state, &why, test_diag());
    if (reading == READ_WHOLE)
        assert_same_state(wanted, &state);
    state_free(&state);
    return reading;
}

START_TEST(every_field_comes_back_to_the_last_bit)
{
    struct state state;
    sample_state(&state, _i);
    ck_assert_int_eq(try_file(sample_write(&state), &state), READ_WHOLE);
    state_free(&state);
}
END_TEST

START_TEST(a_model_with_gain_is_refused)
{
    struct state state;
    sample_state(&state, 1);
    state.model[PASS_HARDEN].amplitude[3] = 1.01F;
    ck_assert_int_eq(try_file(sample_write(&state), &state), READ_DAMAGED);
    state_free(&state);
}
END_TEST

START_TEST(the_locale_changes_no_byte)
{
    static struct bytes plain, local;
    struct state state;
    sample_state(&state, 1);
    load(sample_write(&state), &plain);
    if (use_decimal_commas()) {
        load(sample_write(&state), &local);
        ck_assert_mem_eq(plain.at, local.at, ROOM);
        ck_assert_int_eq(try_file(scratch("out/" STATE_FILE), &state), READ_WHOLE);
    }
    state_free(&state);
}
END_TEST

/* Some bytes of a ZIP, such as its dates, mean nothing to us. */
START_TEST(no_cut_or_changed_byte_gives_another_model)
{
    static struct bytes bytes;
    struct state state;
    sample_state(&state, 1);
    state_drop(&state, PASS_QUANTIZE);
    state_drop(&state, PASS_HARDEN);
    load(sample_write(&state), &bytes);
    size_t refused = 0;
    for (size_t i = 0; i < bytes.count; i++) {
        bytes.at[i] ^= 1 << i % 8;
        enum reading reading = try_file(sample_copy(bytes.at, bytes.count), &state);
        ck_assert_msg(reading == READ_WHOLE || reading == READ_DAMAGED, "at byte %zu", i);
        refused += reading == READ_DAMAGED;
        bytes.at[i] ^= 1 << i % 8;
    }
    ck_assert_uint_gt(refused, bytes.count / 2);
    while (bytes.count--)
        ck_assert_int_eq(try_file(sample_copy(bytes.at, bytes.count), &state), READ_DAMAGED);
    state_free(&state);
}
END_TEST

START_TEST(a_lack_of_memory_is_never_taken_for_damage)
{
    struct state state;
    sample_state(&state, 1);
    const char *path = sample_write(&state);
    enum reading reading = READ_FAILED;
    for (long count = 0; reading != READ_WHOLE; count++) {
        mem_fail_after(count);
        reading = try_file(path, &state);
        ck_assert_int_eq(reading, mem_failure_pending() ? READ_WHOLE : READ_FAILED);
    }
    mem_fail_after(-1);
    state_free(&state);
}
END_TEST

START_TEST(a_write_that_lacks_memory_leaves_the_old_file)
{
    struct state state;
    sample_state(&state, 1);
    const char *path = sample_write(&state);
    struct folder *folder = folder_open(scratch("out"), test_diag());
    bool spared = false;
    for (long count = 0; !spared; count++) {
        mem_fail_after(count);
        bool written = state_write(&state, folder);
        spared = mem_failure_pending();
        mem_fail_after(-1);
        ck_assert(written == spared);
        ck_assert_int_eq(try_file(path, &state), READ_WHOLE);
    }
    assert_message("out of memory");
    folder_close(folder);
    state_free(&state);
}
END_TEST

START_TEST(a_checkpoint_comes_back_under_its_key_alone)
{
    float values[] = {1, -2.5F, 3};
    struct checkpoint saved = {UINT64_MAX, 7, 3, values, {.seconds = 0.1, .curve_count = 1}}, read;
    saved.so_far.curve[0].loss = 0.3;
    struct folder *folder = folder_open(scratch("out"), test_diag());
    bool found = true;
    ck_assert(checkpoint_write(folder, CHECKPOINT_FILE, 5, &saved));
    ck_assert(checkpoint_read(folder, CHECKPOINT_FILE, 6, &read, &found, test_diag()) && !found);
    ck_assert(checkpoint_read(folder, CHECKPOINT_FILE, 5, &read, &found, test_diag()) && found);
    ck_assert(read.stage == UINT64_MAX && read.step == 7 && read.count == 3);
    ck_assert(read.so_far.seconds == 0.1 && read.so_far.curve[0].loss == 0.3);
    ck_assert_mem_eq(read.state, values, sizeof values);
    mem_free(read.state);
    folder_close(folder);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_field_comes_back_to_the_last_bit, 0, 3);
    tcase_add_test(tests, a_model_with_gain_is_refused);
    tcase_add_test(tests, the_locale_changes_no_byte);
    tcase_add_test(tests, no_cut_or_changed_byte_gives_another_model);
    tcase_add_test(tests, a_lack_of_memory_is_never_taken_for_damage);
    tcase_add_test(tests, a_write_that_lacks_memory_leaves_the_old_file);
    tcase_add_test(tests, a_checkpoint_comes_back_under_its_key_alone);
}
