/* Small forward DFTs on vectors, X[p] = sum of x[q] exp(-2 pi i p q / radix), in place. The file
 * that includes this defines VECTOR_WIDTH, the floats in a register. */
#ifndef OPTICS_KERNELS_BUTTERFLIES_H
#define OPTICS_KERNELS_BUTTERFLIES_H

#ifndef VECTOR_WIDTH
#define VECTOR_WIDTH 4
#endif

/* Arrays of points stay in registers only if everything is inlined and unrolled. A sanitizer's
 * checks would make that code enormous. */
#ifdef __SANITIZE_ADDRESS__
#define INLINE static inline
#define UNROLL
#else
#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("GCC unroll 10")
#endif

enum { MAX_RADIX = 10 };

typedef float vector __attribute__((vector_size(4 * VECTOR_WIDTH), may_alias));

struct point {
    vector re, im;
};

INLINE struct point plus(struct point a, struct point b)
{
    return (struct point){a.re + b.re, a.im + b.im};
}

INLINE struct point minus(struct point a, struct point b)
{
    return (struct point){a.re - b.re, a.im - b.im};
}

/* a + factor b */
INLINE struct point plus_scaled(struct point a, float factor, struct point b)
{
    return (struct point){a.re + factor * b.re, a.im + factor * b.im};
}

/* -i a */
INLINE struct point turned(struct point a)
{
    return (struct point){a.im, -a.re};
}

/* With real and imaginary parts swapped before and after, a forward DFT is an inverse one. */
INLINE struct point swapped(struct point a)
{
    return (struct point){a.im, a.re};
}

INLINE struct point times(struct point a, struct point b)
{
    return (struct point){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

INLINE struct point times_scalar(struct point a, const float *b)
{
    return (struct point){a.re * b[0] - a.im * b[1], a.re * b[1] + a.im * b[0]};
}

INLINE void dft2(struct point *x)
{
    struct point sum = plus(x[0], x[1]);
    x[1] = minus(x[0], x[1]);
    x[0] = sum;
}

INLINE void dft3(struct point *x)
{
    struct point sum = plus(x[1], x[2]), odd = turned(minus(x[1], x[2]));
    struct point even = plus_scaled(x[0], -0.5F, sum);
    x[0] = plus(x[0], sum);
    x[1] = plus_scaled(even, 0.866025404F, odd);
    x[2] = plus_scaled(even, -0.866025404F, odd);
}

INLINE void dft4(struct point *x)
{
    struct point a = plus(x[0], x[2]), b = minus(x[0], x[2]);
    struct point c = plus(x[1], x[3]), d = turned(minus(x[1], x[3]));
    x[0] = plus(a, c);
    x[1] = plus(b, d);
    x[2] = minus(a, c);
    x[3] = minus(b, d);
}

INLINE void dft5(struct point *x)
{
    struct point outer = plus(x[1], x[4]), inner = plus(x[2], x[3]);
    struct point a = minus(x[1], x[4]), b = minus(x[2], x[3]);
    struct point sum = plus(outer, inner), difference = minus(outer, inner);
    struct point middle = plus_scaled(x[0], -0.25F, sum);
    struct point even1 = plus_scaled(middle, 0.559016994F, difference);
    struct point even2 = plus_scaled(middle, -0.559016994F, difference);
    struct point odd1 = turned(plus_scaled(a, 0.618033989F, b));
    struct point odd2 = turned(plus_scaled(b, -0.618033989F, a));
    x[0] = plus(x[0], sum);
    x[1] = plus_scaled(even1, 0.951056516F, odd1);
    x[4] = plus_scaled(even1, -0.951056516F, odd1);
    x[2] = plus_scaled(even2, -0.951056516F, odd2);
    x[3] = plus_scaled(even2, 0.951056516F, odd2);
}

INLINE void dft8(struct point *x)
{
    struct point even[4] = {x[0], x[2], x[4], x[6]}, odd[4] = {x[1], x[3], x[5], x[7]};
    dft4(even);
    dft4(odd);
    struct point eighth = plus(odd[1], turned(odd[1])), third = minus(turned(odd[3]), odd[3]);
    x[0] = plus(even[0], odd[0]);
    x[4] = minus(even[0], odd[0]);
    x[1] = plus_scaled(even[1], 0.707106781F, eighth);
    x[5] = plus_scaled(even[1], -0.707106781F, eighth);
    x[2] = plus(even[2], turned(odd[2]));
    x[6] = minus(even[2], turned(odd[2]));
    x[3] = plus_scaled(even[3], 0.707106781F, third);
    x[7] = plus_scaled(even[3], -0.707106781F, third);
}

/* Twice 3 or twice 5, by the prime-factor algorithm, which needs no twiddles. */
INLINE void dft_twice_odd(struct point *x, int half)
{
    struct point sum[5], difference[5];
    UNROLL
    for (int q = 0; q < half; q++) {
        struct point a = x[2 * q], b = x[(2 * q + half) % (2 * half)];
        sum[q] = plus(a, b);
        difference[q] = minus(a, b);
    }
    if (half == 3) {
        dft3(sum);
        dft3(difference);
    } else {
        dft5(sum);
        dft5(difference);
    }
    UNROLL
    for (int p = 0; p < 2 * half; p++)
        x[p] = p % 2 ? difference[p % half] : sum[p % half];
}

INLINE void dft(struct point *x, int radix)
{
    if (radix == 2)
        dft2(x);
    else if (radix == 3)
        dft3(x);
    else if (radix == 4)
        dft4(x);
    else if (radix == 5)
        dft5(x);
    else if (radix == 8)
        dft8(x);
    else
        dft_twice_odd(x, radix == 6 ? 3 : 5);
}

#endif
