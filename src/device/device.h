/* Where light is simulated. This is the one seam between the engine and a device, and it lies at
 * the batch: masks and the cells of objects go in; the field at the points that are read, and the
 * gradient of the masks, come out. How fields lie in memory is the device's own affair. */
#ifndef DEVICE_DEVICE_H
#define DEVICE_DEVICE_H

#include "base/pool.h"
#include "optics/cost.h"
#include "optics/mask.h"
#include "optics/system.h"

/* The engine's side of a batch. The functions are called from several threads, but for one `worker`
 * never twice at once, and when training always with the same samples in the same order: so sums
 * that are kept by worker do not depend on how the threads were scheduled. */
struct batch_io {
    int count;
    void *context;
    /* Fills in the transmission of the sample's cells. It may give the sample sideways errors of
     * its own, in `moved`, which starts with none. */
    void (*input)(void *context, int sample, int worker, float complex *cells, struct unit *moved);
    /* Takes the sample's values, [channel][re, im][point]. On the way to a gradient, it replaces
     * them by their adjoint. */
    void (*output)(void *context, int sample, int worker, const float complex *cells,
                   float *values);
    /* Takes the adjoint of the cells; or is NULL. */
    void (*input_adjoint)(void *context, int sample, int worker, const float complex *by_cells);
};

enum run {
    RUN_FORWARD,
    RUN_GRADIENT, /* forward and back */
    RUN_BACK      /* the same, for the batch that went forward last, which need not go again */
};

/* A plan, made ready on a device. */
struct simulator {
    const struct device *device;
    struct system system;
    int workers;
};

/* What returns a bool or a pointer here is false when memory runs out. */
struct device_ops {
    const char *kind;
    void (*free)(struct device *device);

    struct simulator *(*open)(struct device *device, const struct plan *plan, struct load load);
    void (*close)(struct simulator *simulator);
    /* Errors of position, of the source and of the index. `unit` may be NULL. */
    bool (*place)(struct simulator *simulator, const struct unit *unit);
    /* For a layout that is not shiftable: the sideways errors that every sample is to have. */
    bool (*move)(struct simulator *simulator, const struct unit *moved);
    /* The masks, with the errors of their making, and rotation. */
    bool (*set)(struct simulator *simulator, struct masks_view masks, const struct unit *unit);
    bool (*run)(struct simulator *simulator, const struct batch_io *io, enum run run);
    /* Adds what the runs have summed to `gradient`, and clears the sums. */
    bool (*pull)(struct simulator *simulator, struct masks_view masks,
                 const struct model *gradient);
    /* Takes one field, [part][row][column], through the elements from `first` up to `end`. Element
     * -1 is the object, whose field is its cells. `from` and `to` may be the same. */
    bool (*carry)(struct simulator *simulator, int channel, int first, int end,
                  const float complex *from, float complex *to);
};

struct device {
    const struct device_ops *ops;
    struct pool *pool; /* borrowed */
    double memory;     /* bytes that it may use */
    /* Whether a simulator has been opened on it, and whether it has handed one to the processor. */
    bool used, delegated;
};

struct device *device_processor(struct pool *pool);
void device_free(struct device *device);

/* Opens a plan, with room for the kinds of error that `unit` has, and places it for that unit. Set
 * its masks before sending light through. */
struct simulator *simulator_open(struct device *device, const struct plan *plan, struct load load,
                                 const struct unit *unit);
void simulator_close(struct simulator *simulator);
bool simulator_place(struct simulator *simulator, const struct unit *unit);

static inline const struct device_ops *simulator_ops(const struct simulator *simulator)
{
    return simulator->device->ops;
}

#endif
