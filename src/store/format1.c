/* Reads format 1 of model.d2nn, which d2nnc wrote at first. Nothing here may change with the
 * program, and tests/store/format1/ holds such files.
 *
 *     magic (8 bytes), format (u32), sections, CRC-32 of all that went before (u32)
 *     section: tag (4 bytes), length (u64), payload
 *
 * Numbers are little-endian. An int or a flag is a u32, a size is a u64, and a string is a size and
 * then that many bytes. Unknown tags, and bytes after the known fields, are skipped. */
#include "store/formats.h"

#include "base/numeric.h"
#include "store/damage.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <zlib.h>

enum { TAG_SIZE = 4, HEADER_SIZE = FORMAT1_MAGIC_SIZE + 4, CRC_SIZE = 4, STACKS = 16 };

/* By the numbers that the file has for them. */
static const char *const error_names[] = {
    "lateral",     "axial",      "rotation",     "tilt",          "input-shift", "detector-shift",
    "source-tilt", "height",     "height-scale", "blur",          "index",       "wavelength",
    "overlay",     "etch-depth", "cd-bias",      "detector-noise"};
enum { ERRORS = COUNT_OF(error_names) };

/* Once either flag is set, all that is read is 0. */
struct input {
    const uint8_t *next;
    size_t left;
    bool damaged, no_memory;
    struct arena *arena;
};

/* Whether `count` things of at least `size` bytes can follow. */
static bool expect(struct input *input, size_t count, size_t size)
{
    input->damaged |= count > input->left / size;
    return !input->damaged && !input->no_memory;
}

static uint64_t word_at(const uint8_t *bytes, size_t size)
{
    uint64_t word = 0;
    while (size--)
        word = word << 8 | bytes[size];
    return word;
}

static uint64_t read_word(struct input *input, size_t size)
{
    if (!expect(input, 1, size))
        return 0;
    input->next += size;
    input->left -= size;
    return word_at(input->next - size, size);
}

static uint64_t read_bounded(struct input *input, size_t size, uint64_t most)
{
    uint64_t word = read_word(input, size);
    input->damaged |= word > most;
    return word > most ? 0 : word;
}

static int read_int(struct input *input, int most)
{
    return (int)read_bounded(input, 4, (uint64_t)most);
}

static size_t read_size(struct input *input)
{
    return (size_t)read_bounded(input, 8, PTRDIFF_MAX);
}

static double read_double(struct input *input)
{
    uint64_t word = read_word(input, 8);
    double value;
    memcpy(&value, &word, sizeof value);
    return value;
}

static void read_doubles(struct input *input, double *values, size_t count)
{
    for (size_t i = 0; values && i < count; i++)
        values[i] = read_double(input);
}

static void read_shorts(struct input *input, uint16_t *values, size_t count)
{
    for (size_t i = 0; values && i < count; i++)
        values[i] = (uint16_t)read_word(input, 2);
}

static void read_floats(struct input *input, float *values, size_t count)
{
    for (size_t i = 0; values && i < count; i++) {
        uint32_t word = (uint32_t)read_word(input, 4);
        memcpy(&values[i], &word, sizeof word);
    }
}

/* For `count` things and a terminator, each of which takes at least `stored` bytes of the file. */
static void *room_for(struct input *input, size_t count, size_t size, size_t stored)
{
    if (!expect(input, count, stored))
        return NULL;
    void *room = arena_alloc(input->arena, count + 1, size);
    input->no_memory = !room;
    return room;
}

static const char *read_string(struct input *input)
{
    size_t length = read_size(input);
    char *text = room_for(input, length, 1, 1);
    for (size_t i = 0; text && i < length; i++)
        text[i] = (char)read_word(input, 1);
    return text;
}

static const char **read_strings(struct input *input, size_t count)
{
    const char **strings = room_for(input, count, sizeof *strings, 8);
    for (size_t i = 0; strings && i < count; i++)
        strings[i] = read_string(input);
    return strings;
}

static struct shape read_shape(struct input *input, int most)
{
    int columns = read_int(input, most);
    return (struct shape){.columns = columns, .rows = read_int(input, most)};
}

static void read_outline(struct input *input, struct state *state)
{
    struct dataset *outline = &state->outline;
    outline->test.shape = read_shape(input, MAX_PICTURE_SIDE);
    outline->test.target_shape = read_shape(input, MAX_PICTURE_SIDE);
    outline->class_count = read_int(input, MAX_CLASSES);
    outline->class_names = read_strings(input, (size_t)outline->class_count);
    outline->location = read_string(input);
    state->from_hash = read_word(input, 8);
    state->from_itself = read_int(input, 1);
    for (int stack = 0; stack < STACKS; stack++)
        state->levels[stack] = read_int(input, INT_MAX);
}

static void read_pass_result(struct input *input, struct pass_result *result)
{
    *result = (struct pass_result){.done = true, .gain = NAN};
    result->test.samples = read_size(input);
    result->seconds = read_double(input);
    result->test.accuracy = read_double(input);
    result->test.efficiency = read_double(input);
    result->test.contrast = read_double(input);
    result->test.delivered = read_double(input);
    result->test.psnr = read_double(input);
    result->test.ssim = read_double(input);
    result->trained_samples = read_double(input);
    result->samples_per_second = read_double(input);
    result->validation = read_double(input);
    result->validation_delivered = read_double(input);
    result->rounded = read_double(input);
    result->curve_count = read_int(input, MAX_CURVE_POINTS);
    for (int i = 0; i < result->curve_count; i++) {
        result->curve[i].samples = read_double(input);
        result->curve[i].loss = read_double(input);
        result->curve[i].validation = read_double(input);
    }
}

/* Each kind of mask is [stack][layer][row][column]. */
static void read_model(struct input *input, struct model *model)
{
    struct model_shape shape = {.stacks = read_int(input, STACKS)};
    shape.layers = read_int(input, MAX_LAYERS);
    shape.channels = read_int(input, STACKS);
    model_shape_fill(&shape, read_shape(input, MAX_PIXELS));
    shape.phase = read_int(input, 1);
    shape.amplitude = read_int(input, 1);
    shape.bias = read_int(input, 1);
    bool levels = read_int(input, 1);
    shape.head = read_size(input);
    size_t neurons = (size_t)shape.stacks * (size_t)shape.layers * shape_area(shape.pixels[0]);
    if (!expect(input, neurons, sizeof(float)) || !expect(input, shape.head, sizeof(float)))
        return;
    if ((input->no_memory = !model_new(model, shape) || (levels && !model_add_levels(model))))
        return;
    read_floats(input, model->phase, neurons);
    read_floats(input, model->amplitude, neurons);
    read_floats(input, model->bias, 2 * neurons);
    read_floats(input, model->head, shape.head);
    read_floats(input, model->weight, (size_t)shape.channels);
    read_shorts(input, model->level, neurons);
}

static void read_files(struct input *input, struct state *state)
{
    state->file_count = read_size(input);
    state->files = room_for(input, state->file_count, sizeof *state->files, 8);
    for (size_t i = 0; state->files && i < state->file_count; i++) {
        state->files[i].name = read_string(input);
        state->files[i].bytes = read_bounded(input, 8, INT64_MAX);
        state->files[i].crc = (uint32_t)read_word(input, 4);
    }
}

static void read_verify(struct input *input, struct state *state)
{
    struct verify_result *verify = &state->results.verify;
    verify->thick = read_int(input, 1);
    verify->samples_across = read_int(input, MAX_PIXELS);
    verify->slices = read_int(input, INT_MAX);
    verify->thin = read_double(input);
    verify->margin = read_double(input);
    verify->available = read_size(input);
    state->verified_classes = read_int(input, MAX_CLASSES);
    state->verified_readings = read_int(input, INT_MAX);
    size_t samples = state->results.pass[PASS_VERIFY].test.samples;
    size_t means = (size_t)state->verified_classes * (size_t)state->verified_readings;
    verify->predictions = read_int(input, 1) ? room_for(input, samples, 2, 2) : NULL;
    read_shorts(input, verify->predictions, samples);
    verify->mean_reading = read_int(input, 1) ? room_for(input, means, 8, 8) : NULL;
    read_doubles(input, verify->mean_reading, means);
}

static void read_spread(struct input *input, struct spread *spread)
{
    spread->trials = read_int(input, INT_MAX);
    spread->mean = read_double(input);
    spread->p05 = read_double(input);
    spread->yield = read_double(input);
    spread->yield_low = read_double(input);
    spread->yield_high = read_double(input);
    spread->merits = room_for(input, (size_t)spread->trials, 8, 8);
    read_doubles(input, spread->merits, (size_t)spread->trials);
}

static void read_sweep(struct input *input, struct sweep *sweep)
{
    sweep->error = stored_error_kind(error_names[read_int(input, ERRORS - 1)]);
    sweep->loss = read_double(input);
    sweep->count = read_int(input, MAX_SWEEP_POINTS);
    read_doubles(input, sweep->size, (size_t)sweep->count);
    read_doubles(input, sweep->merit, (size_t)sweep->count);
    sweep->layer_count = read_int(input, MAX_LAYERS);
    read_doubles(input, sweep->layer_loss, (size_t)sweep->layer_count);
}

static void read_tolerance(struct input *input, struct tolerance_result *tolerance)
{
    tolerance->thick = read_int(input, 1);
    tolerance->samples = read_size(input);
    tolerance->nominal = read_double(input);
    tolerance->threshold = tolerance->budget_threshold = read_double(input);
    read_spread(input, &tolerance->hardened);
    read_spread(input, &tolerance->unhardened);
    tolerance->sweep_samples = read_size(input);
    tolerance->sweep_count = read_int(input, ERRORS);
    for (int i = 0; i < tolerance->sweep_count; i++)
        read_sweep(input, &tolerance->sweeps[i]);
    tolerance->has_budget = read_int(input, 1);
    tolerance->budget.noise_is_power = read_int(input, 1);
    for (int i = 0, count = read_int(input, ERRORS); i < count; i++)
        tolerance->budget.size[stored_error_kind(error_names[i])] = read_double(input);
    read_spread(input, &tolerance->budget_check);
}

static void read_pass(struct input *input, struct state *state, enum pass pass)
{
    struct pass_record *record = &state->record[pass];
    input->damaged |= state->results.pass[pass].done;
    record->key = read_word(input, 8);
    record->scored = read_word(input, 8);
    read_pass_result(input, &state->results.pass[pass]);
    record->warning_count = read_size(input);
    record->warnings = read_strings(input, record->warning_count);
    if ((int)pass < MODEL_PASSES)
        read_model(input, &state->model[pass]);
    else if (pass == PASS_EMIT)
        read_files(input, state);
    else if (pass == PASS_VERIFY)
        read_verify(input, state);
    else
        read_tolerance(input, &state->results.tolerance);
}

static void read_section(struct input *file, struct state *state)
{
    static const struct {
        const char *tag;
        enum pass pass;
    } passes[] = {{"TRAI", PASS_TRAIN}, {"QUAN", PASS_QUANTIZE}, {"HARD", PASS_HARDEN},
                  {"EMIT", PASS_EMIT},  {"VERI", PASS_VERIFY},   {"TOLE", PASS_TOLERANCE}};
    const uint8_t *tag = file->next;
    read_word(file, TAG_SIZE);
    size_t length = read_size(file);
    if (!expect(file, length, 1))
        return;
    struct input section = {file->next, length, .arena = file->arena};
    if (memcmp(tag, "DATA", TAG_SIZE) == 0)
        read_outline(&section, state);
    for (size_t i = 0; i < COUNT_OF(passes); i++)
        if (memcmp(tag, passes[i].tag, TAG_SIZE) == 0)
            read_pass(&section, state, passes[i].pass);
    *file = (struct input){file->next + length, file->left - length, section.damaged,
                           section.no_memory, file->arena};
}

static enum reading parse(const uint8_t *bytes, size_t size, struct state *state, const char **why)
{
    *why = DAMAGE_CHECKSUM;
    if (crc32_z(0, bytes, size - CRC_SIZE) != word_at(bytes + size - CRC_SIZE, CRC_SIZE))
        return READ_DAMAGED;
    struct input file = {bytes + HEADER_SIZE, size - HEADER_SIZE - CRC_SIZE,
                         .arena = &state->results.arena};
    while (file.left && !file.damaged && !file.no_memory)
        read_section(&file, state);
    *why = DAMAGE_CONTENTS;
    errno = ENOMEM;
    return file.no_memory ? READ_FAILED : file.damaged ? READ_DAMAGED : READ_WHOLE;
}

static enum reading read_open_file(FILE *file, size_t size, struct state *state, const char **why)
{
    uint8_t header[HEADER_SIZE];
    *why = DAMAGE_START;
    if (size < HEADER_SIZE + CRC_SIZE || fread(header, HEADER_SIZE, 1, file) != 1)
        return ferror(file) ? READ_FAILED : READ_DAMAGED;
    uint64_t format = word_at(header + FORMAT1_MAGIC_SIZE, 4);
    if (format != 1)
        return format ? READ_NEWER : READ_DAMAGED;
    uint8_t *bytes = mem_resize(NULL, size, 1);
    errno = bytes ? EIO : ENOMEM;
    enum reading reading = READ_FAILED;
    if (bytes && fseek(file, 0, SEEK_SET) == 0 && fread(bytes, 1, size, file) == size)
        reading = parse(bytes, size, state, why);
    mem_free(bytes);
    return reading;
}

enum reading format1_read(const char *path, size_t size, struct state *state, const char **why,
                          struct diag *diag)
{
    FILE *file = fopen(path, "rb");
    enum reading reading = file ? read_open_file(file, size, state, why) : READ_FAILED;
    if (reading == READ_FAILED)
        (void)diag_system(diag, path, "read");
    if (file)
        fclose(file);
    return reading;
}
