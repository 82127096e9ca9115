/* Choosing where to compute. No clock is read, so a machine always makes the same choice. */
#ifndef ENGINE_COMPUTE_H
#define ENGINE_COMPUTE_H

#include <stdbool.h>

struct gpu_info;

enum compute_kind { COMPUTE_AUTO, COMPUTE_CPU, COMPUTE_OPENCL, COMPUTE_OPENCL_INDEX };

/* What --compute asks for. */
struct compute {
    enum compute_kind kind;
    int index; /* in gpu_list, with COMPUTE_OPENCL_INDEX */
};

/* What a command has to do, in seconds of one core as optics/cost.h counts them. */
struct work {
    double seconds;
    double batch_seconds; /* of what goes to a device at one time */
};

/* "auto", "cpu", "opencl" or "opencl:N". */
bool compute_read(const char *text, struct compute *compute);

/* The device of gpu_list that this rank takes; or -1, and `*why` says why there is none. */
int compute_card(struct compute compute, const char **why);

/* Whether a card should finish the work before the ranks' threads would. With a NULL `card`,
 * whether any could: if not, OpenCL need not be loaded. */
bool compute_pays(const struct gpu_info *card, struct work work, int threads);

#endif
