/* The back end for phase-only spatial light modulators. */
#include "export/slm/slm.h"

const struct backend slm_backend = {
    .name = "slm",
    .describe = slm_describe,
    .write = slm_write,
    .read = slm_read,
    .sheet = slm_sheet,
    .kit = slm_kit,
};

struct design slm_design_of(const struct design *design, int stack)
{
    struct design own = *design;
    if (design->slm.turn_count > 1)
        own.slm.grey_2pi = design->slm.turns[stack];
    return own;
}

const char *slm_flip_name(enum flip flip)
{
    static const char *const names[] = {"none", "x", "y", "xy"};
    return names[flip];
}
