/* Reading masks from arrays, and refusing values that cannot be what the design needs. */
#include "pipeline/mask_file.h"

#include "base/numeric.h"
#include "base/text.h"
#include "export/transmission.h"
#include "pipeline/mask_arrays.h"

#include <stdio.h>
#include <string.h>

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
    size_t each = model_offset(masks, 1, 0), within = at % each;
    int layer = 0, used = 0;
    while (within >= masks->start[layer + 1])
        layer++;
    within -= masks->start[layer];
    if (masks->stacks > 1)
        used += snprintf(name.text, sizeof name.text, "stack %zu, ", at / each + 1);
    if (masks->layers > 1)
        used +=
            snprintf(name.text + used, sizeof name.text - (size_t)used, "layer %d, ", layer + 1);
    size_t columns = (size_t)masks->pixels[layer].columns;
    snprintf(name.text + used, sizeof name.text - (size_t)used, "row %zu, column %zu",
             within / columns, within % columns);
    return name;
}

struct reading {
    const struct mask_array *part;
    struct model *masks;
    struct diag *diag;
    /* Of the real values so far, in all arrays. */
    double least, most;
    bool fractions, floats;
};

static size_t neuron_of(const struct reading *reading, size_t item)
{
    const struct npy *layout = &reading->part->array->layout;
    size_t at = model_offset(reading->masks, reading->part->stack, reading->part->layer);
    for (int i = 0; i < layout->dimensions; i++) {
        int axis = layout->fortran ? i : layout->dimensions - 1 - i;
        at += item % layout->shape[axis] * reading->part->step[axis];
        item /= layout->shape[axis];
    }
    return at;
}

static bool take_item(struct reading *reading, const uint8_t *item, size_t at)
{
    const struct npy *layout = &reading->part->array->layout;
    struct model *masks = reading->masks;
    double complex value = npy_complex(layout, item);
    if (!isfinite(creal(value)) || !isfinite(cimag(value)))
        return array_error(reading->part->array, reading->diag,
                           "check that the training did not diverge", "%s is NaN or infinite",
                           name_neuron(masks, at).text);
    if (layout->kind == 'c') {
        masks->phase[at] = (float)carg(value);
        masks->amplitude[at] = (float)fmin(cabs(value), 1);
        return cabs(value) <= 1 + ROUNDING ||
               array_error(reading->part->array, reading->diag,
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
    size_t size = (size_t)reading->part->array->layout.item_size;
    for (size_t i = 0; i < count; i++)
        if (!take_item(reading, items + i * size, neuron_of(reading, first + i)))
            return false;
    return true;
}

/* Looks at the real values that an array left in a mask's amplitudes, and makes those 1. */
static bool check_steps(const struct reading *reading, int stack, int layer)
{
    const struct model *masks = reading->masks;
    size_t columns = (size_t)masks->pixels[layer].columns,
           first = model_offset(masks, stack, layer);
    float *value = masks->amplitude + first;
    for (size_t at = shape_area(masks->pixels[layer]); at-- > 0; value[at] = 1) {
        float left = value[at % columns ? at - 1 : at];
        float above = value[at >= columns ? at - columns : at];
        double step = fmaxf(fabsf(value[at] - left), fabsf(value[at] - above));
        if (step > STEEPEST || isinf(value[at]))
            return array_error(reading->part->array, reading->diag,
                               RADIANS_HINT "; if these are radians, save masks % (2 * pi)",
                               "the values do not look like radians: %s is %g, and %g from its "
                               "neighbour",
                               name_neuron(masks, first + at).text, value[at], step);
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
    const struct mask_array *part = reading->part;
    struct array sized = *part->array;
    sized.layout.kind = 'f'; /* since pictures, which that check is for, are never complex */
    bool ok = array_check(&sized, npy_count(&sized.layout), reading->diag) &&
              array_visit(part->array, take_items, reading, reading->diag);
    for (int i = 0; ok && part->array->layout.kind != 'c' && i < part->stacks * part->layers; i++)
        ok = check_steps(reading, part->stack + i / part->layers, part->layer + i % part->layers);
    return ok;
}

static bool read_arrays(const char *path, const struct mask_arrays *found, struct model *masks,
                        struct diag *diag)
{
    struct reading reading = {.masks = masks, .diag = diag, .least = INFINITY, .most = -INFINITY};
    for (size_t i = 0; i < found->count; i++) {
        reading.part = &found->list[i];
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
    memcpy(shape.pixels, wanted.pixels, sizeof shape.pixels);
    ok = ok && (model_new(masks, shape) || diag_no_memory(diag)) &&
         read_arrays(path, &found, masks, diag);
    mask_arrays_free(&found);
    return ok;
}

/* A mask's first neuron that delays the light; or else its end. */
static size_t find_delay(const struct stack *stack, int layer)
{
    const struct model *masks = stack->model;
    size_t at = model_offset(masks, stack->index, layer);
    while (at < model_offset(masks, stack->index, layer + 1) &&
           masks->amplitude[at] * fabs(remainder(masks->phase[at], TWO_PI)) <= ROUNDING)
        at++;
    return at;
}

static bool has_delay(const struct stack *stack, int layer)
{
    return find_delay(stack, layer) < model_offset(stack->model, stack->index, layer + 1);
}

static bool check_no_phase(const char *path, const struct stack *stack, int layer,
                           struct diag *diag)
{
    size_t at = find_delay(stack, layer);
    return !has_delay(stack, layer) ||
           diag_error(diag, IN_FILE(path),
                      "real values are radians of delay: save amplitudes as complex numbers, or "
                      "write modulation=\"complex\"",
                      "layers of modulation=\"amplitude\" have no phase, but %s has a delay of "
                      "%.3g rad",
                      name_neuron(stack->model, at).text, stack->model->phase[at]);
}

static const char *hint_for_amplitude(const struct stack *stack, int layer)
{
    if (stack->design->process != PROCESS_IDEAL)
        return "save numpy.angle(masks) to keep only the phase, or write modulation=\"complex\" in "
               "a design with no process";
    return has_delay(stack, layer) ? "write modulation=\"complex\" beside its pixels, or save "
                                     "numpy.angle(masks) to keep only the phase"
                                   : "write modulation=\"amplitude\" beside its pixels";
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
    size_t end = first + shape_area(masks->pixels[layer]);
    double most = 0;
    for (size_t at = first; at < end; at++) {
        darkest = masks->amplitude[at] < masks->amplitude[darkest] ? at : darkest;
        most = fmax(most, masks->amplitude[at]);
    }
    double least = masks->amplitude[darkest];
    if (least >= 1 - ROUNDING || has_own_loss(stack, first, end))
        return true;
    if (least <= most * (1 - 2 * ROUNDING))
        return diag_error(diag, IN_FILE(path), hint_for_amplitude(stack, layer),
                          "layers of modulation=\"phase\" cannot set the amplitude, but %s has one "
                          "of %.3g",
                          name_neuron(masks, darkest).text, least);
    diag_warning(diag, IN_FILE(path), "every figure is of the layers as the design makes them",
                 "layer %d has an even amplitude of %.3g, which modulation=\"phase\" leaves out",
                 layer + 1, least);
    return true;
}

bool mask_file_suits(const char *path, const struct stack *stack, int layer, struct diag *diag)
{
    switch (stack->design->layers.list[layer].modulation) {
    case MODULATION_AMPLITUDE:
        return check_no_phase(path, stack, layer, diag);
    case MODULATION_PHASE:
        return check_no_amplitude(path, stack, layer, diag);
    default:
        return true;
    }
}
