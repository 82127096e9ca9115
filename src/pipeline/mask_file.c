/* Reading masks from arrays, and refusing values that cannot be what the design needs. */
#include "pipeline/mask_file.h"

#include "base/numeric.h"
#include "base/text.h"
#include "export/transmission.h"
#include "pipeline/mask_arrays.h"

#include <stdio.h>

#define RADIANS_HINT                                                                               \
    "real values are radians of delay: convert degrees, turns, greys, levels or heights first"

/* What half precision may add to an amplitude of 1, or to a phase of 0. */
static const double ROUNDING = 2e-3;
/* Amplitudes within this of the process's own are its own. */
static const double SAME_LOSS = 0.02;
/* Radians between neighbours. Degrees and greys wrap by more, and no unwrapped phase is so steep.
 */
static const double STEEPEST = 100;

bool mask_file_is_name(const char *path)
{
    return text_ends_with(path, ".npy") || text_ends_with(path, ".npz") || mat_is_name(path);
}

struct neuron_name {
    char text[96];
};

static struct neuron_name name_neuron(const struct model *masks, size_t at)
{
    struct neuron_name name;
    size_t columns = (size_t)masks->pixels[0].columns, area = shape_area(masks->pixels[0]);
    size_t layers = (size_t)masks->layers;
    int used = masks->stacks > 1
                   ? snprintf(name.text, sizeof name.text, "stack %zu, ", at / area / layers + 1)
                   : 0;
    snprintf(name.text + used, sizeof name.text - (size_t)used, "layer %zu, row %zu, column %zu",
             at / area % layers + 1, at % area / columns, at % columns);
    return name;
}

struct reading {
    const struct array *array;
    const size_t *step;
    size_t first; /* the array's first neuron */
    struct model *masks;
    struct diag *diag;
    /* Of the real values so far, in all arrays. */
    double least, most;
    bool fractions, floats;
};

static size_t neuron_of(const struct reading *reading, size_t item)
{
    const struct npy *layout = &reading->array->layout;
    size_t at = reading->first;
    for (int i = 0; i < layout->dimensions; i++) {
        int axis = layout->fortran ? i : layout->dimensions - 1 - i;
        at += item % layout->shape[axis] * reading->step[axis];
        item /= layout->shape[axis];
    }
    return at;
}

static bool take_item(struct reading *reading, const uint8_t *item, size_t at)
{
    const struct npy *layout = &reading->array->layout;
    struct model *masks = reading->masks;
    double complex value = npy_complex(layout, item);
    if (!isfinite(creal(value)) || !isfinite(cimag(value)))
        return array_error(reading->array, reading->diag, "check that the training did not diverge",
                           "%s is NaN or infinite", name_neuron(masks, at).text);
    if (layout->kind == 'c') {
        masks->phase[at] = (float)carg(value);
        masks->amplitude[at] = (float)fmin(cabs(value), 1);
        return cabs(value) <= 1 + ROUNDING ||
               array_error(reading->array, reading->diag,
                           "complex values are amplitude * exp(1j * phase), with amplitudes from 0 "
                           "to 1: divide by the largest",
                           "the masks have gain: %s has an amplitude of %g",
                           name_neuron(masks, at).text, cabs(value));
    }
    /* Whole turns would cost a float its precision. What they are is kept, for now, beside it. */
    masks->phase[at] = (float)fmod(creal(value), TWO_PI);
    masks->amplitude[at] = npy_single(creal(value));
    reading->least = fmin(reading->least, creal(value));
    reading->most = fmax(reading->most, creal(value));
    reading->fractions |= creal(value) != floor(creal(value));
    reading->floats |= layout->kind == 'f';
    return true;
}

static bool take_items(void *context, const uint8_t *items, size_t first, size_t count)
{
    struct reading *reading = context;
    size_t size = (size_t)reading->array->layout.item_size;
    for (size_t i = 0; i < count; i++)
        if (!take_item(reading, items + i * size, neuron_of(reading, first + i)))
            return false;
    return true;
}

/* Looks at the `count` real values that an array left in the amplitudes, and makes those 1. */
static bool check_steps(const struct reading *reading, size_t count)
{
    const struct model *masks = reading->masks;
    size_t columns = (size_t)masks->pixels[0].columns, area = shape_area(masks->pixels[0]);
    float *value = masks->amplitude;
    for (size_t at = reading->first + count; at-- > reading->first; value[at] = 1) {
        float left = value[at % columns ? at - 1 : at];
        float above = value[at % area >= columns ? at - columns : at];
        double step = fmaxf(fabsf(value[at] - left), fabsf(value[at] - above));
        if (step > STEEPEST || isinf(value[at]))
            return array_error(reading->array, reading->diag,
                               RADIANS_HINT "; if these are radians, save masks % (2 * pi)",
                               "the values do not look like radians: %s is %g, and %g from its "
                               "neighbour",
                               name_neuron(masks, at).text, value[at], step);
    }
    return true;
}

static bool check_range(const struct reading *reading, const char *path)
{
    double least = reading->least, most = reading->most;
    if (!(most > least))
        return true;
    if (!reading->fractions && (!reading->floats || most - least > TWO_PI))
        return diag_error(
            reading->diag, IN_FILE(path), RADIANS_HINT,
            "the values do not look like radians: all are whole numbers, from %g to %g", least,
            most);
    if (!reading->fractions || most - least <= 1 + ROUNDING)
        diag_warning(reading->diag, IN_FILE(path), RADIANS_HINT,
                     "the masks are taken as radians, though they %s from %g to %g",
                     reading->fractions ? "only run" : "are whole numbers", least, most);
    return true;
}

static bool read_array(struct reading *reading)
{
    struct array sized = *reading->array;
    size_t count = npy_count(&sized.layout);
    sized.layout.kind = 'f'; /* since pictures, which that check is for, are never complex */
    return array_check(&sized, count, reading->diag) &&
           array_visit(reading->array, take_items, reading, reading->diag) &&
           (reading->array->layout.kind == 'c' || check_steps(reading, count));
}

static bool read_arrays(const char *path, const struct mask_arrays *found, struct model *masks,
                        struct diag *diag)
{
    struct reading reading = {.masks = masks, .diag = diag, .least = INFINITY, .most = -INFINITY};
    for (size_t i = 0; i < found->count; i++) {
        reading.array = &found->array[i];
        reading.step = found->step[i];
        reading.first = i * shape_area(masks->pixels[0]);
        if (diag_interrupted(diag) || !read_array(&reading))
            return false;
    }
    return check_range(&reading, path);
}

bool mask_file_read(const char *path, struct model_shape wanted, struct model *masks,
                    struct diag *diag)
{
    struct mask_arrays found;
    *masks = (struct model){0};
    bool ok = mask_arrays_find(path, wanted, &found, diag);
    struct model_shape shape = {
        .stacks = found.stacks, .layers = wanted.layers, .phase = true, .amplitude = true};
    model_shape_fill(&shape, wanted.pixels[0]);
    ok = ok && (model_new(masks, shape) || diag_no_memory(diag)) &&
         read_arrays(path, &found, masks, diag);
    mask_arrays_free(&found);
    return ok;
}

static bool check_no_phase(const char *path, const struct stack *stack, struct diag *diag)
{
    const struct model *masks = stack->model;
    for (size_t at = model_offset(masks, stack->index, 0);
         at < model_offset(masks, stack->index + 1, 0); at++)
        if (masks->amplitude[at] * fabs(remainder(masks->phase[at], TWO_PI)) > ROUNDING)
            return diag_error(
                diag, IN_FILE(path),
                "real values are radians of delay: save amplitudes as complex "
                "numbers, or write modulation=\"complex\"",
                "layers of modulation=\"amplitude\" have no phase, but %s has a delay "
                "of %.3g rad",
                name_neuron(masks, at).text, masks->phase[at]);
    return true;
}

/* As in the arrays that this process writes. */
static bool has_own_loss(const struct stack *stack, size_t first, size_t end)
{
    const struct model *masks = stack->model;
    bool own = stack->medium->levels;
    for (size_t at = first; own && at < end; at++) {
        int level = medium_nearest(stack->medium, masks->phase[at]);
        own = fabs(cabs(transmission_of_level(stack, level)) - masks->amplitude[at]) <= SAME_LOSS;
    }
    return own;
}

/* An even loss changes no pattern, so it is only named. */
static bool check_no_amplitude(const char *path, const struct stack *stack, int layer,
                               struct diag *diag)
{
    const struct model *masks = stack->model;
    size_t first = model_offset(masks, stack->index, layer), darkest = first;
    size_t end = first + shape_area(masks->pixels[0]);
    double most = 0;
    for (size_t at = first; at < end; at++) {
        darkest = masks->amplitude[at] < masks->amplitude[darkest] ? at : darkest;
        most = fmax(most, masks->amplitude[at]);
    }
    double least = masks->amplitude[darkest];
    if (least >= 1 - ROUNDING || has_own_loss(stack, first, end))
        return true;
    if (least <= most * (1 - 2 * ROUNDING))
        return diag_error(diag, IN_FILE(path),
                          "save numpy.angle(masks) to keep only the phase, or write "
                          "modulation=\"complex\" in a design with no process",
                          "layers of modulation=\"phase\" cannot set the amplitude, but %s has one "
                          "of %.3g",
                          name_neuron(masks, darkest).text, least);
    diag_warning(diag, IN_FILE(path), "every figure is of the layers as the design makes them",
                 "layer %d has an even amplitude of %.3g, which modulation=\"phase\" leaves out",
                 layer + 1, least);
    return true;
}

bool mask_file_suits(const char *path, const struct stack *stack, enum modulation modulation,
                     struct diag *diag)
{
    bool ok = modulation != MODULATION_AMPLITUDE || check_no_phase(path, stack, diag);
    for (int layer = 0; ok && modulation == MODULATION_PHASE && layer < stack->model->layers;
         layer++)
        ok = check_no_amplitude(path, stack, layer, diag);
    return ok;
}
