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

const char *slm_flip_name(enum flip flip)
{
    static const char *const names[] = {"none", "x", "y", "xy"};
    return names[flip];
}
