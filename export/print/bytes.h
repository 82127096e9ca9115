/* Little-endian whole numbers of up to 8 bytes, as STL files hold them. */
#ifndef EXPORT_PRINT_BYTES_H
#define EXPORT_PRINT_BYTES_H

#include <stdint.h>

static inline void bytes_put(uint8_t *bytes, int count, uint64_t value)
{
    for (int i = 0; i < count; i++)
        bytes[i] = (uint8_t)(value >> 8 * i);
}

static inline uint64_t bytes_get(const uint8_t *bytes, int count)
{
    uint64_t value = 0;
    for (int i = 0; i < count; i++)
        value |= (uint64_t)bytes[i] << 8 * i;
    return value;
}

#endif
