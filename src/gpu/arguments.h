/* Turning the arguments of a launch into a list, each by its type. A part of gpu/gpu.h. */
#ifndef GPU_ARGUMENTS_H
#define GPU_ARGUMENTS_H

#define GPU_MAKER(name, type, ...)                                                                 \
    static inline struct gpu_argument gpu_##name(type x)                                           \
    {                                                                                              \
        return (struct gpu_argument){__VA_ARGS__};                                                 \
    }
GPU_MAKER(buffer_argument, const struct gpu_buffer *, .buffer = x)
GPU_MAKER(whole_argument, int, .size = sizeof(int), .value.whole = x)
GPU_MAKER(real_argument, double, .size = sizeof(float), .value.real = (float)x)
GPU_MAKER(wide_argument, uint64_t, .size = sizeof x, .value.wide = x)
GPU_MAKER(pair_argument, float complex, .size = sizeof x, .value.pair = x)
GPU_MAKER(own_argument, struct gpu_argument, .size = x.size, .address = x.address)

/* clang-format off */
#define GPU_ARGUMENT(x) _Generic((x), \
    struct gpu_buffer *: gpu_buffer_argument, const struct gpu_buffer *: gpu_buffer_argument, \
    int: gpu_whole_argument, unsigned: gpu_whole_argument, bool: gpu_whole_argument, \
    float: gpu_real_argument, double: gpu_real_argument, float complex: gpu_pair_argument, \
    unsigned long: gpu_wide_argument, unsigned long long: gpu_wide_argument, \
    struct gpu_argument: gpu_own_argument)(x)

#define GPU_PICK(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, picked, ...) picked
#define GPU_COUNT(...) \
    GPU_PICK(__VA_ARGS__, 20, 19, 18, 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)
#define GPU_JOIN(a, b) GPU_JOINED(a, b)
#define GPU_JOINED(a, b) a##b
#define GPU_EACH(...) GPU_JOIN(GPU_EACH_, GPU_COUNT(__VA_ARGS__))(__VA_ARGS__)
#define GPU_EACH_1(x) GPU_ARGUMENT(x)
#define GPU_EACH_2(x, ...) GPU_ARGUMENT(x), GPU_EACH_1(__VA_ARGS__)
#define GPU_EACH_3(x, ...) GPU_ARGUMENT(x), GPU_EACH_2(__VA_ARGS__)
#define GPU_EACH_4(x, ...) GPU_ARGUMENT(x), GPU_EACH_3(__VA_ARGS__)
#define GPU_EACH_5(x, ...) GPU_ARGUMENT(x), GPU_EACH_4(__VA_ARGS__)
#define GPU_EACH_6(x, ...) GPU_ARGUMENT(x), GPU_EACH_5(__VA_ARGS__)
#define GPU_EACH_7(x, ...) GPU_ARGUMENT(x), GPU_EACH_6(__VA_ARGS__)
#define GPU_EACH_8(x, ...) GPU_ARGUMENT(x), GPU_EACH_7(__VA_ARGS__)
#define GPU_EACH_9(x, ...) GPU_ARGUMENT(x), GPU_EACH_8(__VA_ARGS__)
#define GPU_EACH_10(x, ...) GPU_ARGUMENT(x), GPU_EACH_9(__VA_ARGS__)
#define GPU_EACH_11(x, ...) GPU_ARGUMENT(x), GPU_EACH_10(__VA_ARGS__)
#define GPU_EACH_12(x, ...) GPU_ARGUMENT(x), GPU_EACH_11(__VA_ARGS__)
#define GPU_EACH_13(x, ...) GPU_ARGUMENT(x), GPU_EACH_12(__VA_ARGS__)
#define GPU_EACH_14(x, ...) GPU_ARGUMENT(x), GPU_EACH_13(__VA_ARGS__)
#define GPU_EACH_15(x, ...) GPU_ARGUMENT(x), GPU_EACH_14(__VA_ARGS__)
#define GPU_EACH_16(x, ...) GPU_ARGUMENT(x), GPU_EACH_15(__VA_ARGS__)
#define GPU_EACH_17(x, ...) GPU_ARGUMENT(x), GPU_EACH_16(__VA_ARGS__)
#define GPU_EACH_18(x, ...) GPU_ARGUMENT(x), GPU_EACH_17(__VA_ARGS__)
#define GPU_EACH_19(x, ...) GPU_ARGUMENT(x), GPU_EACH_18(__VA_ARGS__)
#define GPU_EACH_20(x, ...) GPU_ARGUMENT(x), GPU_EACH_19(__VA_ARGS__)
/* clang-format on */

#endif
