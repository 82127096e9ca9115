/* Rows of a field combined by a matrix, with the sums in registers. */
#ifndef OPTICS_KERNELS_COMBINE_H
#define OPTICS_KERNELS_COMBINE_H

#include "optics/kernels.h"
#include "optics/kernels_butterflies.h"

static inline void combine(struct lanes *out, int rows, const struct lanes *in,
                           const float *weights, int count)
{
    for (int lane = 0; lane < LANES; lane += VECTOR_WIDTH) {
        struct point sum[COMBINED_ROWS] = {0};
        const float *weight = weights;
        for (int k = 0; k < count; k++) {
            vector re = *(const vector *)&in[k].re[lane], im = *(const vector *)&in[k].im[lane];
            UNROLL
            for (int row = 0; row < COMBINED_ROWS; row++, weight += 2) {
                sum[row].re = sum[row].re + weight[0] * re - weight[1] * im;
                sum[row].im = sum[row].im + weight[0] * im + weight[1] * re;
            }
        }
        UNROLL
        for (int row = 0; row < COMBINED_ROWS; row++) {
            if (row < rows) {
                *(vector *)&out[row].re[lane] = sum[row].re;
                *(vector *)&out[row].im[lane] = sum[row].im;
            }
        }
    }
}

#endif
