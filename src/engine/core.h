/* The inside of an engine. */
#ifndef ENGINE_CORE_H
#define ENGINE_CORE_H

#include "device/device.h"

struct engine {
    const struct network *network;
    struct diag *diag;
    struct pool *pool;
    struct device *device;
};

#endif
