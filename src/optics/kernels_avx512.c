/* The kernels for AVX-512. */
#define VECTOR_WIDTH 16
#include "optics/kernels_fft.h"
#include "optics/kernels_pointwise.h"

#include <immintrin.h>

/* Rows are a struct lanes apart. */
INLINE void transpose_part(const float *from, int from_count, float *to, int to_count)
{
    __m512 a[16], b[16];
#pragma GCC unroll 16
    for (int i = 0; i < 16; i++)
        a[i] = i < from_count ? _mm512_load_ps(from + 2 * LANES * i) : _mm512_setzero_ps();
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
        if (i < to_count)
            _mm512_store_ps(to + 2 * LANES * i, _mm512_shuffle_f32x4(b[i], b[i + 8], 0x88));
        if (i + 8 < to_count)
            _mm512_store_ps(to + 2 * LANES * (i + 8), _mm512_shuffle_f32x4(b[i], b[i + 8], 0xDD));
    }
}

static void transpose(const struct lanes *from, int from_count, struct lanes *to, int to_count)
{
    transpose_part((const float *)from, from_count, (float *)to, to_count);
    transpose_part((const float *)from + LANES, from_count, (float *)to + LANES, to_count);
}

const struct kernels kernels_avx512 = {
    .name = "avx512", .transpose = transpose, FFT_KERNELS, POINTWISE_KERNELS};
