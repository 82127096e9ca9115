/* What is the same for every device. */
#include "device/device.h"

void device_free(struct device *device)
{
    if (device)
        device->ops->free(device);
}

struct simulator *simulator_open(struct device *device, const struct plan *plan, struct load load,
                                 const struct unit *unit)
{
    struct plan own = *plan;
    const double *size = unit ? unit->errors.size : (const double[ERROR_COUNT]){0};
    own.tilted = size[ERROR_TILT] > 0;
    own.echoes = unit && error_sizes_echo(&unit->errors);
    own.slivers =
        plan->network->media->etch_masks && (size[ERROR_OVERLAY] > 0 || size[ERROR_CD_BIAS] > 0);
    struct simulator *simulator = device->ops->open(device, &own, load);
    device->used |= simulator && simulator->device == device;
    device->delegated |= simulator && simulator->device != device;
    if (!simulator || simulator_place(simulator, unit))
        return simulator;
    simulator_close(simulator);
    return NULL;
}

void simulator_close(struct simulator *simulator)
{
    if (simulator)
        simulator_ops(simulator)->close(simulator);
}

bool simulator_place(struct simulator *simulator, const struct unit *unit)
{
    return system_place(&simulator->system, unit) &&
           simulator_ops(simulator)->place(simulator, unit);
}
