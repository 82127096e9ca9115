/* The kernels for AVX2 with FMA. */
#define VECTOR_WIDTH 8
#include "optics/kernels_fft.h"
#include "optics/kernels_pointwise.h"

#include <immintrin.h>

/* A block of 8 x 8, whose rows are a struct lanes apart. */
INLINE void transpose_part(const float *from, int from_count, float *to, int to_count)
{
    __m256 a[8], b[8];
    UNROLL
    for (int i = 0; i < 8; i++)
        a[i] = i < from_count ? _mm256_load_ps(from + 2 * LANES * i) : _mm256_setzero_ps();
    UNROLL
    for (int i = 0; i < 8; i += 2) {
        b[i] = _mm256_unpacklo_ps(a[i], a[i + 1]);
        b[i + 1] = _mm256_unpackhi_ps(a[i], a[i + 1]);
    }
    UNROLL
    for (int i = 0; i < 8; i += 4) {
        a[i] = _mm256_shuffle_ps(b[i], b[i + 2], 0x44);
        a[i + 1] = _mm256_shuffle_ps(b[i], b[i + 2], 0xEE);
        a[i + 2] = _mm256_shuffle_ps(b[i + 1], b[i + 3], 0x44);
        a[i + 3] = _mm256_shuffle_ps(b[i + 1], b[i + 3], 0xEE);
    }
    UNROLL
    for (int i = 0; i < 4; i++) {
        if (i < to_count)
            _mm256_store_ps(to + 2 * LANES * i, _mm256_permute2f128_ps(a[i], a[i + 4], 0x20));
        if (i + 4 < to_count)
            _mm256_store_ps(to + 2 * LANES * (i + 4), _mm256_permute2f128_ps(a[i], a[i + 4], 0x31));
    }
}

static void transpose(const struct lanes *from, int from_count, struct lanes *to, int to_count)
{
    for (int row = 0; row < LANES; row += 8)
        for (int column = 0; column < to_count; column += 8)
            for (int part = 0; part < 2 * LANES; part += LANES)
                transpose_part((const float *)&from[row < from_count ? row : 0] + part + column,
                               from_count - row, (float *)&to[column] + part + row,
                               to_count - column);
}

const struct kernels kernels_avx2 = {
    .name = "avx2", .transpose = transpose, FFT_KERNELS, POINTWISE_KERNELS};
