/* The kernels for AVX-512. */
#define VECTOR_WIDTH 16
#include "optics/kernels_combine.h"
#include "optics/kernels_fft.h"
#include "optics/kernels_pointwise.h"

#include <immintrin.h>

/* Rows are a point apart. */
INLINE void transpose_part(const float *from, float *to)
{
    __m512 a[16], b[16];
#pragma GCC unroll 16
    for (int i = 0; i < 16; i++)
        a[i] = _mm512_load_ps(from + i * POINT_FLOATS);
    UNROLL
    for (int i = 0; i < 16; i += 2) {
        b[i] = _mm512_unpacklo_ps(a[i], a[i + 1]);
        b[i + 1] = _mm512_unpackhi_ps(a[i], a[i + 1]);
    }
    UNROLL
    for (int i = 0; i < 16; i += 4) {
        a[i] = _mm512_shuffle_ps(b[i], b[i + 2], 0x44);
        a[i + 1] = _mm512_shuffle_ps(b[i], b[i + 2], 0xEE);
        a[i + 2] = _mm512_shuffle_ps(b[i + 1], b[i + 3], 0x44);
        a[i + 3] = _mm512_shuffle_ps(b[i + 1], b[i + 3], 0xEE);
    }
    UNROLL
    for (int i = 0; i < 8; i++) {
        int at = i / 4 * 8 + i % 4;
        b[at] = _mm512_shuffle_f32x4(a[at], a[at + 4], 0x88);
        b[at + 4] = _mm512_shuffle_f32x4(a[at], a[at + 4], 0xDD);
    }
    UNROLL
    for (int i = 0; i < 8; i++) {
        _mm512_store_ps(to + i * POINT_FLOATS, _mm512_shuffle_f32x4(b[i], b[i + 8], 0x88));
        _mm512_store_ps(to + (i + 8) * POINT_FLOATS, _mm512_shuffle_f32x4(b[i], b[i + 8], 0xDD));
    }
}

static void transpose(const float *from, size_t from_step, float *to, size_t to_step, int count)
{
    for (; count > 0; count--, from += from_step, to += to_step) {
        transpose_part(from, to);
        transpose_part(from + VECTOR_WIDTH, to + VECTOR_WIDTH);
    }
}

const struct kernels kernels_avx512 = {
    .name = "avx512", .transpose = transpose, FFT_KERNELS, .combine = combine, POINTWISE_KERNELS};
