/* The kernels for AVX2 with FMA. */
#define VECTOR_WIDTH 8
#include "optics/kernels_combine.h"
#include "optics/kernels_fft.h"
#include "optics/kernels_pointwise.h"

#include <immintrin.h>

/* Four floats of a row, and the same four of the row four further down. */
INLINE __m256 load_pair(const float *from)
{
    return _mm256_insertf128_ps(_mm256_castps128_ps256(_mm_load_ps(from)),
                                _mm_load_ps(from + 4 * POINT_FLOATS), 1);
}

/* Four columns of a block of 8 x 8, whose rows are a point apart. */
INLINE void transpose_part(const float *from, float *to)
{
    __m256 a[4];
    UNROLL
    for (int i = 0; i < 4; i++)
        a[i] = load_pair(from + i * POINT_FLOATS);
    __m256 b[4] = {_mm256_unpacklo_ps(a[0], a[1]), _mm256_unpackhi_ps(a[0], a[1]),
                   _mm256_unpacklo_ps(a[2], a[3]), _mm256_unpackhi_ps(a[2], a[3])};
    UNROLL
    for (int i = 0; i < 2; i++) {
        _mm256_store_ps(to + 2 * i * POINT_FLOATS, _mm256_shuffle_ps(b[i], b[i + 2], 0x44));
        _mm256_store_ps(to + (2 * i + 1) * POINT_FLOATS, _mm256_shuffle_ps(b[i], b[i + 2], 0xEE));
    }
}

static void transpose(const float *from, size_t from_step, float *to, size_t to_step, int count)
{
    for (; count > 0; count--, from += from_step, to += to_step) {
        UNROLL
        for (int column = 0; column < 8; column += 4) {
            transpose_part(from + column, to + column * POINT_FLOATS);
            transpose_part(from + column + 8, to + column * POINT_FLOATS + 8);
        }
    }
}

const struct kernels kernels_avx2 = {
    .name = "avx2", .transpose = transpose, FFT_KERNELS, .combine = combine, POINTWISE_KERNELS};
