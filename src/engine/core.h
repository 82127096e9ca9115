/* The inside of an engine. */
#ifndef ENGINE_CORE_H
#define ENGINE_CORE_H

#include "engine/engine.h"
#include "optics/system.h"

struct engine {
    const struct design *design;
    const struct medium *media;
    struct diag *diag;
    struct pool *pool;
    struct hop_store store;
    double memory; /* bytes */
};

#endif
