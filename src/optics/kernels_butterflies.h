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
#ifdef __clang__ /* given a count, it unrolls before it knows the radix */
#define UNROLL _Pragma("clang loop unroll(full)")
#else
#define UNROLL _Pragma("GCC unroll 8")
#endif
#endif

enum { MAX_RADIX = 6 }; /* larger butterflies do not fit in 16 registers */

typedef float vector __attribute__((vector_size(4 * VECTOR_WIDTH), may_alias));

struct __attribute__((may_alias)) point {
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

/* By the prime-factor algorithm, which needs no twiddles. */
INLINE void dft6(struct point *x)
{
    struct point sum[3], difference[3];
    UNROLL
    for (int q = 0; q < 3; q++) {
        struct point a = x[2 * q], b = x[(2 * q + 3) % 6];
        sum[q] = plus(a, b);
        difference[q] = minus(a, b);
    }
    dft3(sum);
    dft3(difference);
    UNROLL
    for (int p = 0; p < 6; p++)
        x[p] = p % 2 ? difference[p % 3] : sum[p % 3];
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
    else
        dft6(x);
}

#endif
