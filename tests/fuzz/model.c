/* The fuzz target for model.d2nn. Each input's checksum is put right, so that its sections are
 * read. */
#include "tests/fuzz/fuzz.h"

#include "store/state.h"

#include <string.h>
#include <zlib.h>

enum { CRC_SIZE = 4 };

static bool model_seed(struct folder *corpus, struct diag *diag)
{
    struct state state = {.outline = {.test.shape = {2, 2},
                                      .class_count = 2,
                                      .class_names = (const char *[]){"a", "b"},
                                      .location = "data"},
                          .levels = {4},
                          .file_count = 1,
                          .files = &(struct file_record){"layer_01.stl", 84, 0, false},
                          .verified_classes = 2,
                          .verified_readings = 1};
    bool ok = true;
    for (int pass = 0; pass < PASS_COUNT; pass++)
        state.results.pass[pass] = (struct pass_result){.done = true, .test.samples = 2};
    for (int pass = 0; pass < MODEL_PASSES; pass++)
        ok = ok &&
             model_new(&state.model[pass], (struct model_shape){1, 1, 1, {2, 1}, .phase = true}) &&
             (pass == PASS_TRAIN || model_add_levels(&state.model[pass]));
    state.results.verify.predictions = (uint16_t[]){0, 1};
    state.results.verify.mean_reading = (double[]){0.5, 0.25};
    state.results.tolerance.sweep_count = 1;
    ok = ok ? state_write(&state, corpus) : diag_no_memory(diag);
    state_free(&state);
    return ok;
}

static bool model_parse(const struct fuzz_input *input)
{
    uint8_t *bytes = mem_alloc(input->count, 1);
    fuzz_require(bytes);
    memcpy(bytes, input->bytes, input->count);
    if (input->count >= CRC_SIZE) {
        size_t end = input->count - CRC_SIZE;
        uLong crc = crc32_z(0, bytes, end);
        for (int i = 0; i < CRC_SIZE; i++)
            bytes[end + i] = crc >> 8 * i & 255;
    }
    struct fuzz_input mended = *input;
    mended.bytes = bytes;
    struct state state = {0};
    bool ok = state_read(fuzz_save(&mended, STATE_FILE).text, &state, input->diag);
    fuzz_require(!ok || state_model_before(&state, PASS_EMIT)->values);
    state_free(&state);
    mem_free(bytes);
    return ok;
}

const struct fuzz_target model_target = {"model", model_seed, model_parse};
