/* The rule that chooses a device. Its constants are assumptions, and lean towards the processor. */
#include "engine/compute.h"

#include "base/numeric.h"
#include "base/ranks.h"
#include "gpu/gpu.h"

#include <stdlib.h>
#include <string.h>

/* Loading the driver, compiling the programs and the self-check. */
#define START_SECONDS 10.0
/* The launches of one batch, however small it is. */
#define BATCH_SECONDS 1e-3
/* A compute unit at this clock counts as one core. The units of a GPU that shares the processor's
 * memory are narrower, and wait for that memory. */
#define CORE_MEGAHERTZ 1500.0
#define INTEGRATED_SHARE 0.125
/* Ranks wait for the slowest, so none takes a card with less than this share of the best's speed.
 */
#define PEER_SHARE 0.5

bool compute_read(const char *text, struct compute *compute)
{
    static const char *const names[] = {
        [COMPUTE_AUTO] = "auto", [COMPUTE_CPU] = "cpu", [COMPUTE_OPENCL] = "opencl"};
    static const char prefix[] = "opencl:";
    for (size_t kind = 0; kind < COUNT_OF(names); kind++) {
        *compute = (struct compute){.kind = (enum compute_kind)kind};
        if (strcmp(text, names[kind]) == 0)
            return true;
    }
    if (strncmp(text, prefix, strlen(prefix)) != 0)
        return false;
    const char *number = text + strlen(prefix);
    size_t digits = strspn(number, "0123456789");
    if (digits < 1 || digits > 6 || number[digits])
        return false;
    *compute = (struct compute){COMPUTE_OPENCL_INDEX, (int)strtol(number, NULL, 10)};
    return true;
}

static double cores_of(const struct gpu_info *card)
{
    return card->units * card->megahertz / CORE_MEGAHERTZ *
           (card->shares_memory ? INTEGRATED_SHARE : 1);
}

/* The GPUs, or the other devices, that ranks go round: the fastest first. Gives their count. */
static int list_peers(bool gpus, int peers[MOST_GPUS])
{
    const struct gpu_info *list;
    int devices = gpu_list(&list), count = 0;
    for (int device = 0; device < devices; device++) {
        if (list[device].is_gpu != gpus)
            continue;
        int at = count++;
        for (; at > 0 && cores_of(&list[peers[at - 1]]) < cores_of(&list[device]); at--)
            peers[at] = peers[at - 1];
        peers[at] = device;
    }
    while (count > 1 && cores_of(&list[peers[count - 1]]) < PEER_SHARE * cores_of(&list[peers[0]]))
        count--;
    return count;
}

int compute_card(struct compute compute, const char **why)
{
    const struct gpu_info *list;
    int devices = gpu_list(&list), peers[MOST_GPUS];
    *why = devices < 0                            ? "no OpenCL library could be loaded"
           : devices == 0                         ? "OpenCL has no devices: no driver was found"
           : compute.kind == COMPUTE_OPENCL_INDEX ? "OpenCL has no device of that number"
                                                  : "OpenCL has no GPU";
    if (compute.kind == COMPUTE_OPENCL_INDEX)
        return compute.index < devices ? compute.index : -1;
    int count = list_peers(true, peers);
    if (!count && compute.kind == COMPUTE_OPENCL)
        count = list_peers(false, peers);
    return count ? peers[ranks_place() % count] : -1;
}

/* The most ranks that take the same card. */
static double sharers(void)
{
    int peers[MOST_GPUS];
    return ceil((double)ranks_on_machine() / MAX(list_peers(true, peers), 1));
}

bool compute_pays(const struct gpu_info *card, struct work work, int threads)
{
    double own = work.seconds / ranks_count(), seconds = START_SECONDS;
    if (work.batch_seconds > 0)
        seconds += BATCH_SECONDS * work.seconds / work.batch_seconds;
    if (card)
        seconds += own * sharers() / fmax(cores_of(card), 1e-9);
    return seconds < own / threads;
}
