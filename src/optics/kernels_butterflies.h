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

enum { MAX_FACTOR = 5 };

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

/* a - factor b */
INLINE struct point minus_scaled(struct point a, float factor, struct point b)
{
    return (struct point){a.re - factor * b.re, a.im - factor * b.im};
}

/* a - i factor b, and a + i factor b. No sign is changed alone, which would cost an operation. */
INLINE void turn_both_ways(struct point a, float factor, struct point b, struct point *minus_i,
                           struct point *plus_i)
{
    *minus_i = (struct point){a.re + factor * b.im, a.im - factor * b.re};
    *plus_i = (struct point){a.re - factor * b.im, a.im + factor * b.re};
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

/* The compiler must work a point out here, and once. Left alone, it keeps the terms in registers
 * that it does not have. */
INLINE struct point settled(struct point a)
{
#if defined __x86_64__
    __asm__ volatile("" : "+v"(a.re), "+v"(a.im));
#elif defined __aarch64__
    __asm__ volatile("" : "+w"(a.re), "+w"(a.im));
#endif
    return a;
}

INLINE struct point times(struct point a, struct point b)
{
    return settled((struct point){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re});
}

INLINE struct point times_scalar(struct point a, const float *b)
{
    return settled((struct point){a.re * b[0] - a.im * b[1], a.re * b[1] + a.im * b[0]});
}

INLINE void dft2(struct point *x)
{
    struct point sum = plus(x[0], x[1]);
    x[1] = minus(x[0], x[1]);
    x[0] = sum;
}

INLINE void dft3(struct point *x)
{
    struct point sum = plus(x[1], x[2]), odd = minus(x[1], x[2]);
    struct point even = minus_scaled(x[0], 0.5F, sum);
    x[0] = plus(x[0], sum);
    turn_both_ways(even, 0.866025404F, odd, &x[1], &x[2]);
}

/* A sum with this as a factor goes to the multipliers, which a DFT of 4 would leave idle. */
INLINE float hidden_one(void)
{
    int one = 1;
    __asm__("" : "+r"(one));
    return (float)one;
}

INLINE void dft4(struct point *x)
{
    struct point a = plus(x[0], x[2]), b = minus(x[0], x[2]);
    struct point c = plus(x[1], x[3]), d = minus(x[1], x[3]);
    float one = hidden_one();
    x[2] = minus(a, c);
    x[0] = plus_scaled(a, one, c);
    x[1] = (struct point){b.re + d.im, b.im - d.re};
    x[3] = (struct point){b.re - one * d.im, b.im + one * d.re};
}

INLINE void dft5(struct point *x)
{
    struct point outer = plus(x[1], x[4]), a = minus(x[1], x[4]);
    struct point inner = plus(x[2], x[3]), b = minus(x[2], x[3]);
    struct point sum = plus(outer, inner), difference = minus(outer, inner);
    struct point odd1 = plus_scaled(a, 0.618033989F, b), odd2 = minus_scaled(b, 0.618033989F, a);
    struct point middle = minus_scaled(x[0], 0.25F, sum);
    x[0] = plus(x[0], sum);
    struct point even1 = plus_scaled(middle, 0.559016994F, difference);
    struct point even2 = minus_scaled(middle, 0.559016994F, difference);
    turn_both_ways(even1, 0.951056516F, odd1, &x[1], &x[4]);
    turn_both_ways(even2, 0.951056516F, odd2, &x[3], &x[2]);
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
}

/* a exp(-2 pi i count / 16) */
INLINE struct point turned_sixteenths(struct point a, int count)
{
    static const float within[4][2] = {{1, 0},
                                       {0.923879533F, -0.382683432F},
                                       {0.707106781F, -0.707106781F},
                                       {0.382683432F, -0.923879533F}};
    if (count % 4 == 2)
        a = plus_scaled((struct point){0}, within[2][0], plus(a, turned(a)));
    else if (count % 4)
        a = times_scalar(a, within[count % 4]);
    a = count & 4 ? turned(a) : a;
    return count & 8 ? turned(turned(a)) : a;
}

#endif
