/* The largest and the finest size of each error. */
#include "passes/tolerance/limits.h"

#include "base/numeric.h"
#include "optics/layout.h"

/* Care on the bench brings an error down to this share of what is typical. */
#define CAREFUL_SHARE 0.25

/* The least clear space along the axis, between a plate's relief and what comes next. */
static double least_gap(const struct job *job)
{
    const struct layers_spec *layers = &job->design->layers;
    double gap = layers->gap[0];
    for (int stack = 0; stack < design_stacks(job->design); stack++)
        for (int i = 1; i <= layers->count; i++)
            gap = fmin(gap,
                       layers->gap[i] - job->media[stack].base - medium_relief(&job->media[stack]));
    return gap;
}

/* A tilted plate is simulated in steps, and the planned cost counts those of the stated tilt. So a
 * sweep takes at most one more of them than the trials did. */
static double affordable_tilt(const struct design *design, double tilt)
{
    int steps = 1 + layout_tilt_steps(design, design->tolerances.errors.size[ERROR_TILT]);
    while (layout_tilt_steps(design, tilt) > steps)
        tilt *= 0.9;
    return tilt;
}

/* Of n over air. */
static double greatest_contrast(const struct design *design)
{
    double contrast = 0;
    for (int i = 0; i < design->source.channel_count; i++)
        contrast = fmax(contrast, design->material.n[i] - 1);
    return contrast;
}

double limits_largest(const struct job *job, enum error_kind kind)
{
    const struct design *design = job->design;
    double pitch = design->layers.pitch, wavelength = design_least_wavelength(design);
    double width = design->layers.count > 0
                       ? pitch * MAX(design->layers.pixels.columns, design->layers.pixels.rows)
                       : fmax(design->input.size.x, design->input.size.y);
    double angle = 5 * M_PI / 180;
    switch (kind) {
    case ERROR_LATERAL:
    case ERROR_INPUT_SHIFT:
    case ERROR_DETECTOR_SHIFT:
        return width / 8;
    case ERROR_AXIAL:
        return least_gap(job) / 4;
    case ERROR_ROTATION:
        return 2 * angle;
    case ERROR_TILT:
        return affordable_tilt(design, fmin(angle, least_gap(job) / (4 * width)));
    case ERROR_SOURCE_TILT:
        return fmin(angle, wavelength / (4 * pitch));
    case ERROR_SOURCE_CURVATURE: /* at which the beam could come to a focus in the stack */
        return 1 / design_z(design, design->layers.count);
    case ERROR_HEIGHT:
        return wavelength / (2 * greatest_contrast(design));
    case ERROR_OVERLAY:
        return pitch;
    case ERROR_CD_BIAS:
        return pitch / 4;
    case ERROR_INDEX:
        return greatest_contrast(design) / 2;
    case ERROR_WAVELENGTH:
        return 0.2;
    default:
        return 0.5;
    }
}

/* A design that states less than the kit's holder allows, and has no kit, has mounts of its own. */
static double holder_play(const struct design *design, enum error_kind kind)
{
    double height = design->layers.pitch * design->layers.pixels.rows + 2 * design->print.frame;
    double play = 0;
    if (kind == ERROR_LATERAL || kind == ERROR_INPUT_SHIFT || kind == ERROR_DETECTOR_SHIFT)
        play = HOLDER_SIDE_PLAY;
    else if (kind == ERROR_AXIAL || kind == ERROR_TILT)
        play = HOLDER_SLOT_PLAY / 2 / (kind == ERROR_TILT ? height : 1);
    return design->kit || design->tolerances.errors.size[kind] >= play ? play : 0;
}

static double process_floor(const struct design *design, enum error_kind kind)
{
    if (design->process == PROCESS_SLM) /* a layer moves by whole pixels of the panel */
        return kind == ERROR_LATERAL ? design->slm.pitch / 2 : 0;
    if (design->process != PROCESS_PRINT)
        return 0;
    return kind == ERROR_HEIGHT ? design->print.layer_height / 2 : holder_play(design, kind);
}

/* Only another machine would change these. */
static bool is_the_machines(enum error_kind kind)
{
    return kind == ERROR_HEIGHT || kind == ERROR_OVERLAY || kind == ERROR_ETCH_DEPTH ||
           kind == ERROR_CD_BIAS;
}

double limits_finest(const struct design *design, enum error_kind kind)
{
    double stated = design->tolerances.errors.size[kind], finest = process_floor(design, kind);
    if (design->tolerances.assumed[kind])
        finest = fmax(finest, is_the_machines(kind) ? stated : CAREFUL_SHARE * stated);
    return fmin(finest, stated);
}
