/* The sections of model.d2nn and of a checkpoint. Files that were written must always open: add a
 * section, never a field in the middle of one. */
#include "store/state.h"

#include "base/numeric.h"
#include "base/paths.h"

#include <limits.h>
#include <string.h>

enum { MAX_PICTURE_SIDE = 1 << 16, LEAST_STRING = sizeof(uint64_t) };

static void code_shape(struct codec *codec, struct shape *shape, int most)
{
    codec_int(codec, &shape->columns, most);
    codec_int(codec, &shape->rows, most);
}

static const char **code_strings(struct codec *codec, const char **strings, size_t count)
{
    strings = codec_room(codec, strings, count, sizeof *strings, LEAST_STRING);
    for (size_t i = 0; strings && i < count; i++)
        codec_string(codec, &strings[i]);
    return strings;
}

static void code_outline(struct codec *codec, void *object, int index)
{
    struct state *state = object;
    struct dataset *outline = &state->outline;
    (void)index;
    code_shape(codec, &outline->test.shape, MAX_PICTURE_SIDE);
    code_shape(codec, &outline->test.target_shape, MAX_PICTURE_SIDE);
    codec_int(codec, &outline->class_count, MAX_CLASSES);
    outline->class_names = code_strings(codec, outline->class_names, (size_t)outline->class_count);
    codec_string(codec, &outline->location);
    codec_u64(codec, &state->from_hash);
    codec_bool(codec, &state->from_itself);
    for (int stack = 0; stack < MAX_CHANNELS; stack++)
        codec_int(codec, &state->levels[stack], INT_MAX);
    outline->train = outline->validation = outline->test;
    codec->damaged |= codec->reading && !shape_area(outline->test.shape);
}

static bool white_present(const void *object, int index)
{
    (void)index;
    return ((const struct state *)object)->outline.white > 0;
}

static void code_white(struct codec *codec, void *object, int index)
{
    (void)index;
    codec_int(codec, &((struct state *)object)->outline.white, UINT16_MAX);
}

static void code_pass_result(struct codec *codec, struct pass_result *result)
{
    struct figures *test = &result->test;
    double *numbers[] = {&result->seconds,
                         &test->accuracy,
                         &test->efficiency,
                         &test->contrast,
                         &test->delivered,
                         &test->psnr,
                         &test->ssim,
                         &result->trained_samples,
                         &result->samples_per_second,
                         &result->validation,
                         &result->validation_delivered,
                         &result->rounded};
    codec_size(codec, &test->samples);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        codec_double(codec, numbers[i]);
    codec_int(codec, &result->curve_count, MAX_CURVE_POINTS);
    for (int i = 0; i < result->curve_count; i++) {
        codec_double(codec, &result->curve[i].samples);
        codec_double(codec, &result->curve[i].loss);
        codec_double(codec, &result->curve[i].validation);
    }
}

static void code_model(struct codec *codec, struct model *model)
{
    struct model_shape shape = model_shape_of(model);
    bool levels = model->level;
    codec_int(codec, &shape.stacks, MAX_CHANNELS);
    codec_int(codec, &shape.layers, MAX_LAYERS);
    codec_int(codec, &shape.channels, MAX_CHANNELS);
    code_shape(codec, &shape.pixels, MAX_PIXELS);
    codec_bool(codec, &shape.phase);
    codec_bool(codec, &shape.amplitude);
    codec_bool(codec, &shape.bias);
    codec_bool(codec, &levels);
    codec_size(codec, &shape.head);
    if (codec->reading) {
        size_t neurons = (size_t)shape.stacks * (size_t)shape.layers * shape_area(shape.pixels);
        codec->damaged |= !shape.stacks || !shape.channels || !(shape.phase || shape.amplitude);
        if (!codec_expect(codec, neurons, sizeof(float)) ||
            !codec_expect(codec, shape.head, sizeof(float)))
            return;
        codec->no_memory = !model_new(model, shape) || (levels && !model_add_levels(model));
    }
    codec_words(codec, model->values, model->count, sizeof *model->values);
    if (levels)
        codec_words(codec, model->level, model_neurons(model), sizeof *model->level);
}

static void code_files(struct codec *codec, struct state *state)
{
    codec_size(codec, &state->file_count);
    state->files =
        codec_room(codec, state->files, state->file_count, sizeof *state->files, LEAST_STRING);
    for (size_t i = 0; state->files && i < state->file_count; i++) {
        struct file_record *file = &state->files[i];
        codec_string(codec, &file->name);
        codec_u64(codec, &file->bytes);
        codec_words(codec, &file->crc, 1, sizeof file->crc);
        codec->damaged |= file->name && !folder_name_is_inside(file->name);
    }
}

static void *code_optional(struct codec *codec, void *array, size_t count, size_t size)
{
    bool present = array;
    codec_bool(codec, &present);
    return present ? codec_array(codec, array, count, size) : NULL;
}

static void code_verify(struct codec *codec, struct state *state)
{
    struct verify_result *verify = &state->results.verify;
    size_t samples = state->results.pass[PASS_VERIFY].test.samples;
    codec_bool(codec, &verify->thick);
    codec_int(codec, &verify->samples_across, MAX_PIXELS);
    codec_int(codec, &verify->slices, INT_MAX);
    codec_double(codec, &verify->thin);
    codec_double(codec, &verify->margin);
    codec_size(codec, &verify->available);
    codec_int(codec, &state->verified_classes, MAX_CLASSES);
    codec_int(codec, &state->verified_readings, INT_MAX);
    size_t means = (size_t)state->verified_classes * (size_t)state->verified_readings;
    verify->predictions = code_optional(codec, verify->predictions, samples, sizeof(uint16_t));
    verify->mean_reading = code_optional(codec, verify->mean_reading, means, sizeof(double));
    for (size_t i = 0; codec->reading && verify->predictions && i < samples; i++)
        codec->damaged |= verify->predictions[i] >= state->verified_classes;
}

static void code_spread(struct codec *codec, struct spread *spread)
{
    double *numbers[] = {&spread->mean, &spread->p05, &spread->yield, &spread->yield_low,
                         &spread->yield_high};
    codec_int(codec, &spread->trials, INT_MAX);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        codec_double(codec, numbers[i]);
    spread->accuracies =
        codec_array(codec, spread->accuracies, (size_t)spread->trials, sizeof(double));
}

static void code_sweep(struct codec *codec, struct sweep *sweep)
{
    int error = (int)sweep->error;
    codec_int(codec, &error, ERROR_COUNT - 1);
    sweep->error = (enum error_kind)error;
    codec_double(codec, &sweep->loss);
    codec_int(codec, &sweep->count, MAX_SWEEP_POINTS);
    codec_words(codec, sweep->size, (size_t)sweep->count, sizeof(double));
    codec_words(codec, sweep->accuracy, (size_t)sweep->count, sizeof(double));
    codec_int(codec, &sweep->layer_count, MAX_LAYERS);
    codec_words(codec, sweep->layer_loss, (size_t)sweep->layer_count, sizeof(double));
}

/* A number at the end of a section, which earlier releases did not write. */
static void code_added(struct codec *codec, double *value, double otherwise)
{
    if (codec->reading && !codec->length)
        *value = otherwise;
    else
        codec_double(codec, value);
}

static void code_tolerance(struct codec *codec, struct tolerance_result *tolerance)
{
    int errors = ERROR_COUNT;
    codec_bool(codec, &tolerance->thick);
    codec_size(codec, &tolerance->samples);
    codec_double(codec, &tolerance->nominal);
    codec_double(codec, &tolerance->threshold);
    code_spread(codec, &tolerance->hardened);
    code_spread(codec, &tolerance->unhardened);
    codec_size(codec, &tolerance->sweep_samples);
    codec_int(codec, &tolerance->sweep_count, ERROR_COUNT);
    for (int i = 0; i < tolerance->sweep_count; i++)
        code_sweep(codec, &tolerance->sweeps[i]);
    codec_bool(codec, &tolerance->has_budget);
    codec_bool(codec, &tolerance->budget.noise_is_power);
    codec_int(codec, &errors, ERROR_COUNT);
    codec_words(codec, tolerance->budget.size, (size_t)errors, sizeof(double));
    code_spread(codec, &tolerance->budget_check);
    code_added(codec, &tolerance->offset, 0);
    code_added(codec, &tolerance->budget_threshold, tolerance->threshold);
}

static bool pass_present(const void *object, int pass)
{
    const struct state *state = object;
    return state->results.pass[pass].done;
}

static void code_pass(struct codec *codec, void *object, int pass)
{
    struct state *state = object;
    struct pass_record *record = &state->record[pass];
    state->results.pass[pass].done = true;
    codec_u64(codec, &record->key);
    codec_u64(codec, &record->scored);
    code_pass_result(codec, &state->results.pass[pass]);
    codec_size(codec, &record->warning_count);
    record->warnings = code_strings(codec, record->warnings, record->warning_count);
    if (pass < MODEL_PASSES)
        code_model(codec, &state->model[pass]);
    else if (pass == PASS_EMIT)
        code_files(codec, state);
    else if (pass == PASS_VERIFY)
        code_verify(codec, state);
    else
        code_tolerance(codec, &state->results.tolerance);
    if (pass == PASS_HARDEN)
        code_added(codec, &state->results.pass[pass].gain, NAN);
}

static const struct section state_sections[] = {
    {"DATA", 0, NULL, code_outline},
    {"WHIT", 0, white_present, code_white},
    {"TRAI", PASS_TRAIN, NULL, code_pass},
    {"QUAN", PASS_QUANTIZE, pass_present, code_pass},
    {"HARD", PASS_HARDEN, pass_present, code_pass},
    {"EMIT", PASS_EMIT, pass_present, code_pass},
    {"VERI", PASS_VERIFY, pass_present, code_pass},
    {"TOLE", PASS_TOLERANCE, pass_present, code_pass},
};

static const struct container state_container = {"\211D2NN\r\n\032", 1, state_sections,
                                                 COUNT_OF(state_sections)};

/* Whether the models have one shape, and only levels that their media have. */
static bool models_agree(const struct state *state)
{
    const struct model *first = &state->model[PASS_TRAIN];
    for (int pass = 0; pass < MODEL_PASSES; pass++) {
        const struct model *model = &state->model[pass];
        if (!state->results.pass[pass].done)
            continue;
        if (!model_shapes_equal(model_shape_of(model), model_shape_of(first)))
            return false;
        for (size_t i = 0; model->level && i < model_neurons(model); i++)
            if (model->level[i] >= state->levels[i / model_offset(model, 1, 0)])
                return false;
    }
    return true;
}

enum reading state_try_read(const char *path, struct state *state, const char **why,
                            struct diag *diag)
{
    *state = (struct state){0};
    enum reading reading =
        container_read(&state_container, path, state, &state->results.arena, why, diag);
    if (reading == READ_WHOLE && !models_agree(state)) {
        *why = "its models disagree with one another";
        reading = READ_DAMAGED;
    }
    if (reading != READ_WHOLE)
        state_free(state);
    return reading;
}

void state_refuse(const char *path, enum reading reading, const char *why, struct diag *diag)
{
    if (reading == READ_NEWER)
        (void)diag_error(diag, IN_FILE(path), "use the d2nnc that wrote it, or a later one",
                         "this model has a newer format than d2nnc %s reads", PACKAGE_VERSION);
    if (reading == READ_DAMAGED)
        (void)diag_error(diag, IN_FILE(path), "restore it from a copy, or compile the design again",
                         "this is not a whole model file: %s", why);
}

bool state_read(const char *path, struct state *state, struct diag *diag)
{
    const char *why = NULL;
    enum reading reading = state_try_read(path, state, &why, diag);
    state_refuse(path, reading, why, diag);
    return reading == READ_WHOLE;
}

bool state_write(struct state *state, struct folder *folder)
{
    return container_write(&state_container, state, folder, STATE_FILE);
}

void state_free(struct state *state)
{
    for (int pass = 0; pass < MODEL_PASSES; pass++)
        model_free(&state->model[pass]);
    arena_free(&state->results.arena);
    *state = (struct state){0};
}

void state_drop(struct state *state, enum pass pass)
{
    state->results.pass[pass] = (struct pass_result){0};
    state->record[pass] = (struct pass_record){0};
    if ((int)pass < MODEL_PASSES)
        model_free(&state->model[pass]);
    else if (pass == PASS_EMIT)
        state->file_count = 0;
    else if (pass == PASS_VERIFY)
        state->results.verify = (struct verify_result){0};
    else
        state->results.tolerance = (struct tolerance_result){0};
}

const struct model *state_model_before(const struct state *state, enum pass pass)
{
    for (int earlier = MIN((int)pass, MODEL_PASSES) - 1; earlier >= 0; earlier--)
        if (state->results.pass[earlier].done)
            return &state->model[earlier];
    return NULL;
}

struct keyed_checkpoint {
    uint64_t key;
    struct checkpoint checkpoint;
};

static void code_checkpoint(struct codec *codec, void *object, int index)
{
    struct keyed_checkpoint *keyed = object;
    struct checkpoint *checkpoint = &keyed->checkpoint;
    (void)index;
    codec_u64(codec, &keyed->key);
    codec_u64(codec, &checkpoint->stage);
    codec_u64(codec, &checkpoint->step);
    code_pass_result(codec, &checkpoint->so_far);
    codec_size(codec, &checkpoint->count);
    if (codec->reading && codec_expect(codec, checkpoint->count, sizeof(float))) {
        checkpoint->state = MEM_NEW(float, checkpoint->count);
        codec->no_memory = !checkpoint->state;
    }
    codec_words(codec, checkpoint->state, checkpoint->count, sizeof(float));
}

static const struct section checkpoint_section = {"STEP", 0, NULL, code_checkpoint};
static const struct container checkpoint_container = {"\211D2CP\r\n\032", 1, &checkpoint_section,
                                                      1};

bool checkpoint_write(struct folder *folder, const char *name, uint64_t key,
                      const struct checkpoint *checkpoint)
{
    struct keyed_checkpoint keyed = {key, *checkpoint};
    return container_write(&checkpoint_container, &keyed, folder, name);
}

bool checkpoint_read(struct folder *folder, const char *name, uint64_t key,
                     struct checkpoint *checkpoint, bool *found, struct diag *diag)
{
    char *path = path_join(folder_path(folder), name);
    if (!path)
        return diag_no_memory(diag);
    struct keyed_checkpoint keyed = {0};
    const char *why = NULL;
    bool there = path_is_file(path);
    enum reading reading =
        there ? container_read(&checkpoint_container, path, &keyed, NULL, &why, diag) : READ_WHOLE;
    if (reading == READ_DAMAGED)
        diag_note(diag, "%s is not a whole checkpoint (%s), so it is not used", path, why);
    *found = there && reading == READ_WHOLE && keyed.key == key;
    if (*found)
        *checkpoint = keyed.checkpoint;
    else
        mem_free(keyed.checkpoint.state);
    mem_free(path);
    return reading != READ_FAILED;
}
