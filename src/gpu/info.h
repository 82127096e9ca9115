/* What is known of a card before it is opened. */
#ifndef GPU_INFO_H
#define GPU_INFO_H

#include <stdbool.h>

enum { MOST_GPUS = 32 };

struct gpu_info {
    char name[128], driver[128];
    double memory, largest_buffer, local_bytes;
    int units, largest_group;
    double megahertz;
    bool is_processor, is_gpu, shares_memory; /* an emulator may be neither */
};

/* The number of devices, or -1 when there is no OpenCL library. */
int gpu_list(const struct gpu_info **list);

#endif
