/* Hops against plain sums and closed forms, and every table of kernels against the portable one.
 * Lengths are in wavelengths. */
#include "base/numeric.h"
#include "base/random.h"
#include "tests/optics/fields.h"
#include "tests/support/support.h"

#include <stdlib.h>

static const struct {
    struct shape in, out;
} windows[] = {{{1, 1}, {1, 1}},    {{7, 5}, {9, 12}},    {{33, 17}, {16, 18}},
               {{20, 21}, {41, 3}}, {{25, 32}, {26, 33}}, {{50, 9}, {51, 10}},
               {{3, 100}, {2, 93}}, {{201, 2}, {200, 3}}};

static float complex *random_response(struct shape in, struct shape out)
{
    size_t count = (size_t)(in.columns + out.columns - 1) * (in.rows + out.rows - 1);
    float complex *response = ARENA_NEW(fields_arena(), float complex, count);
    struct random random = random_stream(1, "response", 0);
    for (size_t i = 0; i < count; i++)
        response[i] = cexp(TWO_PI * random_uniform(&random) * I);
    return response;
}

static struct lanes *convolve_plainly(const float complex *response, const struct lanes *field,
                                      struct shape in, struct shape out)
{
    struct lanes *result = field_new(fields_arena(), out);
    size_t stride = in.columns + out.columns - 1;
    for (int to = 0; to < (int)shape_area(out); to++) {
        int x = to % out.columns, y = to / out.columns;
        double complex sum = 0;
        for (int row = 0; row < in.rows; row++)
            for (int column = 0; column < in.columns; column++)
                sum += fields_at(field, in, column, row) *
                       response[(y - row + in.rows - 1) * stride + x - column + in.columns - 1];
        field_set(result, field_index(out, x, y), sum);
    }
    return result;
}

static struct workspace space_for(struct shape a, struct shape b)
{
    return fields_space((struct shape){MAX(a.columns, b.columns), MAX(a.rows, b.rows)});
}

START_TEST(every_table_of_kernels_convolves_and_has_its_adjoint)
{
    struct shape in = windows[_i].in, out = windows[_i].out;
    float complex *response = random_response(in, out);
    struct lanes *field = fields_random(in, 1), *other = fields_random(out, 2);
    struct lanes *expected = convolve_plainly(response, field, in, out), *shifted = NULL;
    struct lanes *there = fields_random(out, 3), *back = fields_random(in, 4);
    struct workspace space = space_for(in, out);
    for (int k = 0; kernels_available(k); k++) {
        struct hop *hop = hop_from_response(kernels_available(k), in, out, response);
        hop_apply(hop, field, there, NO_SHIFT, false, space.hop);
        ck_assert_double_lt(fields_distance(there, expected, out), 2e-6);
        struct vec2 shift = {0.3, -1.2};
        hop_apply(hop, field, there, shift, false, space.hop);
        hop_apply(hop, other, back, shift, true, space.hop);
        double size = sqrt(field_power(there, out) * field_power(other, out));
        ck_assert_double_lt(cabs(fields_inner(other, there, out) - fields_inner(back, field, in)),
                            2e-6 * size);
        hop_free(hop);
        shifted = shifted ? shifted : fields_copy(there, out);
        ck_assert_double_lt(fields_distance(there, shifted, out), 5e-6);
    }
}
END_TEST

static float complex *random_values(int count, uint64_t seed)
{
    float complex *values = ARENA_NEW(fields_arena(), float complex, (size_t)count);
    field_to_complex(fields_random((struct shape){count, 1}, seed), values,
                     (struct shape){count, 1});
    return values;
}

static struct hop_response random_factors(struct shape in, struct shape out)
{
    return (struct hop_response){NULL, random_values(in.columns + out.columns - 1, 7),
                                 random_values(in.rows + out.rows - 1, 8)};
}

static float complex *product_of(struct hop_response factors, struct shape in, struct shape out)
{
    float complex *response = random_response(in, out);
    int columns = in.columns + out.columns - 1;
    for (int i = 0; i < columns * (in.rows + out.rows - 1); i++)
        response[i] = factors.across[i % columns] * factors.down[i / columns];
    return response;
}

START_TEST(a_separable_hop_is_the_hop_of_its_product)
{
    struct shape in = windows[_i].in, out = windows[_i].out;
    struct hop_response factors = random_factors(in, out);
    struct workspace space = space_for(in, out);
    for (int k = 0; kernels_available(k); k++) {
        struct hop *hops[] = {
            hop_within_reach(kernels_available(k), in, out, factors, 0),
            hop_from_response(kernels_available(k), in, out, product_of(factors, in, out))};
        for (int way = 0; way < 4; way++) {
            struct shape from = way % 2 ? out : in, to = way % 2 ? in : out;
            struct lanes *there[] = {fields_random(to, 2), fields_random(to, 3)};
            for (int i = 0; i < 2; i++)
                hop_apply(hops[i], fields_random(from, 1), there[i],
                          way < 2 ? NO_SHIFT : (struct vec2){0.3, -1.2}, way % 2, space.hop);
            ck_assert_double_lt(fields_distance(there[0], there[1], to), 3e-6);
        }
        struct hop_gain own = hop_gain(hops[0], fields_arena()), whole = hop_gain(hops[1], NULL);
        ck_assert_uint_eq(own.floats, whole.floats);
        for (size_t i = 0; i < own.floats; i++)
            ck_assert(fabsf(own.values[i] - whole.values[i]) < 1e-6);
        hop_free(hops[0]);
        hop_free(hops[1]);
    }
}
END_TEST

/* Every radix, as the first pass and the last, at each share of the line that has its own code. */
START_TEST(every_size_of_transform_filters_as_the_portable_one_does)
{
    const struct kernels *tables[] = {&kernels_portable, kernels_available(_i)};
    for (int size = 12; tables[1] && size <= 1024; size++) {
        for (int sixths = 1; isfinite(transform_cost(size)) && sixths <= 6; sixths++) {
            struct arena arena = {0};
            struct shape shape = {LANES, size * sixths / 6 - sixths % 2};
            struct lanes *fields[2], *lines = ARENA_NEW(&arena, struct lanes, 2 * (size_t)size);
            float complex *gain = ARENA_NEW(&arena, float complex, (size_t)size);
            for (int i = 0; i < 2; i++) {
                struct transform transform;
                ck_assert(tables[i]->plan(&transform, size, &arena));
                for (int k = 0; k < size; k++)
                    gain[k] = cexpf((float)(transform.frequency[k] * 37 % 11) * I);
                fields[i] = fields_random(shape, 1);
                for (int lane = 0; lane < LANES; lane += tables[i]->width) {
                    struct bundle signal = {fields[i]->re + lane, fields[i]->im + lane, 2 * LANES,
                                            shape.rows};
                    tables[i]->convolve(&transform, signal, NULL, signal, (float *)lines,
                                        &(struct filter){.common = gain}, (float *)(lines + size),
                                        &(struct ahead){0});
                }
                if (tables[i]->release)
                    tables[i]->release(&transform);
            }
            ck_assert_msg(fields_distance(fields[1], fields[0], shape) < 2e-6, "size %d", size);
            arena_free(&arena);
        }
    }
}
END_TEST

/* Two hops with a trained mask between. Gives the last field; `kept` and `sum` are the mask's. */
static struct lanes *cross_pair(const struct hop *hop, struct shape shape, bool back, bool fused,
                                struct lanes *kept, struct lanes *sum)
{
    struct workspace space = fields_space(shape);
    struct lanes *field = fields_random(shape, 1);
    struct vec2 shift = {0.4, 0.7};
    struct hop_sequel sequel = {{fields_random(shape, 2), .kept = kept, .sum = back ? sum : NULL},
                                field,
                                fused ? hop : NULL,
                                shift};
    space.hop.pool = fused ? pool_new(3) : NULL;
    hop_apply_then(hop, field,
                   !back   ? kept
                   : fused ? NULL
                           : field,
                   (struct vec2){-1, 0.2}, back, space.hop, sequel);
    hop_apply(hop, fused ? NULL : field, field, shift, back, space.hop);
    pool_free(space.hop.pool);
    return field;
}

START_TEST(a_hop_that_begins_the_next_gives_the_same_fields)
{
    struct shape shape = (struct shape[]){{37, 45}, {20, 200}}[_i / 4];
    struct hop_response response =
        _i & 2 ? (struct hop_response){.whole = random_response(shape, shape)}
               : random_factors(shape, shape);
    for (int k = 0; kernels_available(k); k++) {
        struct hop *hop = hop_within_reach(kernels_available(k), shape, shape, response, 0);
        struct lanes *fields[2][3];
        ck_assert(hop_can_begin(hop, hop));
        for (int fused = 0; fused < 2; fused++) {
            fields[fused][0] = fields_random(shape, 3);
            fields[fused][1] = fields_random(shape, 4);
            fields[fused][2] =
                cross_pair(hop, shape, _i % 2, fused, fields[fused][0], fields[fused][1]);
        }
        for (int i = 0; i < 3; i++)
            ck_assert_double_lt(fields_distance(fields[1][i], fields[0][i], shape), 2e-6);
        hop_free(hop);
    }
}
END_TEST

/* Wherever it crops, a response that is dark beyond the reach loses nothing. */
START_TEST(a_hop_within_reach_keeps_every_offset_up_to_it)
{
    struct shape in = windows[_i].in, out = windows[_i].out;
    int reach = 6, columns = in.columns + out.columns - 1, rows = in.rows + out.rows - 1;
    float complex *response = random_response(in, out);
    for (int i = 0; i < columns * rows; i++)
        if (abs(2 * (i % columns) + 1 - columns) > 2 * reach ||
            abs(2 * (i / columns) + 1 - rows) > 2 * reach)
            response[i] = 0;
    struct lanes *field = fields_random(in, 1), *there = fields_random(out, 2);
    struct hop *hop =
        hop_within_reach(kernels_best(), in, out, (struct hop_response){.whole = response}, reach);
    hop_apply(hop, field, there, NO_SHIFT, false, space_for(in, out).hop);
    ck_assert_double_lt(fields_distance(there, convolve_plainly(response, field, in, out), out),
                        2e-6);
    if (MAX(columns, rows) > 8 * reach)
        ck_assert_uint_lt(hop_space_shared(hop, 1), hop_space_between(in, out, 1));
    hop_free(hop);
}
END_TEST

START_TEST(pointwise_kernels_match_plain_arithmetic)
{
    struct shape shape = {16, 5};
    struct lanes *a = fields_random(shape, 1), *b = fields_random(shape, 2);
    enum { COUNT = 80 };
    float value[COUNT], re[COUNT], im[COUNT], slope[COUNT];
    for (int i = 0; i < COUNT; i++)
        value[i] = 0.7F * (float)(i - 40);
    for (int k = 0; kernels_available(k); k++) {
        const struct kernels *kernels = kernels_available(k);
        struct lanes *out = fields_random(shape, 3);
        kernels->multiply(out, a, b, 5, _i);
        kernels->multiply_add(out, b, a, 5, _i);
        kernels->add(out, a, 5);
        float complex gain = _i ? -0.04F + I : I;
        kernels->exponential((struct planes){re, im}, value, gain, COUNT);
        kernels->slope(slope, (struct planes){value, re}, (struct planes){re, im}, gain, COUNT);
        kernels->add_scaled(slope, value, COUNT, 0.3F);
        for (int i = 0; i < COUNT; i++) {
            double complex x = field_get(a, i), y = field_get(b, i);
            ck_assert_double_lt(
                cabs(field_get(out, i) - (_i ? conj(x) * y + conj(y) * x : 2 * x * y) - x), 1e-6);
            ck_assert_double_lt(cabs(re[i] + im[i] * I - cexp((double complex)gain * value[i])),
                                3e-6);
            ck_assert_double_eq_tol(
                slope[i],
                creal((value[i] - re[i] * I) * gain * (re[i] + im[i] * I)) + 0.3 * value[i], 3e-5);
        }
    }
}
END_TEST

START_TEST(threads_that_share_a_hop_give_the_same_bits)
{
    struct shape in = {50, 40}, out = {37, 45};
    struct hop *hop = hop_from_response(kernels_best(), in, out, random_response(in, out));
    struct workspace space = space_for(in, out);
    struct lanes *field = fields_random(in, 1), *alone = fields_random(out, 2),
                 *shared = fields_random(out, 3);
    hop_apply(hop, field, alone, NO_SHIFT, false, space.hop);
    space.hop.pool = pool_new(3);
    hop_apply(hop, field, shared, NO_SHIFT, false, space.hop);
    ck_assert_double_eq(fields_distance(shared, alone, out), 0);
    pool_free(space.hop.pool);
    hop_free(hop);
}
END_TEST

static struct crossing in_air(double z, double pitch, enum between between, struct shape in,
                              struct shape out)
{
    return (struct crossing){{1, .air = z}, {pitch, pitch}, between, in, .out = out};
}

static double complex rayleigh_sommerfeld(double x, double y, double z)
{
    double r = sqrt(x * x + y * y + z * z);
    return z / (r * r) * (1 / (TWO_PI * r) - I) * cexp(TWO_PI * (r - z) * I);
}

/* The mean over one square of the field of another, by the midpoint rule. */
static double complex between_squares(double x, double y, double z, double pitch, int parts)
{
    double complex sum = 0;
    for (int j = 1 - parts; j < parts; j++)
        for (int i = 1 - parts; i < parts; i++)
            sum += (parts - fabs((double)i)) * (parts - fabs((double)j)) *
                   rayleigh_sommerfeld(x + i * pitch / parts, y + j * pitch / parts, z);
    return sum * square(pitch) / pow(parts, 4);
}

/* At 1, 3 and 10 times the critical distance, beyond which a sampled transfer function fails. */
START_TEST(an_aperture_matches_direct_summation)
{
    struct shape in = {12, 9}, out = {15, 16};
    bool pixels = _i % 2;
    double pitch = pixels ? 0.9 : 0.53, z = (double[]){1, 3, 10}[_i / 2] * 32 * square(pitch);
    struct crossing crossing = in_air(z, pitch, pixels ? BETWEEN_SQUARES : BETWEEN_POINTS, in, out);
    crossing.shift = (struct vec2){0.2, -0.35};
    float complex *response = random_response(in, out);
    struct shape offsets = {in.columns + out.columns - 1, in.rows + out.rows - 1};
    for (int row = 0; row < offsets.rows; row++)
        for (int i = 0; i < offsets.columns; i++)
            response[row * offsets.columns + i] =
                between_squares(shape_x(offsets, i) * pitch + 0.2,
                                shape_y(offsets, row) * pitch - 0.35, z, pitch, pixels ? 12 : 1);
    struct lanes *field = fields_random(in, 1);
    /* Points at a pitch over half a wavelength lose the steepest waves, which ring a little. */
    ck_assert_double_lt(fields_distance(fields_cross(&crossing, field),
                                        convolve_plainly(response, field, in, out), out),
                        pixels ? 3e-3 : 3e-2);
}
END_TEST

static struct lanes *gaussian(struct shape shape, double pitch, double waist, double z,
                              double slope)
{
    struct lanes *field = field_new(fields_arena(), shape);
    double complex spread = 1 + z / (M_PI * square(waist)) * I;
    for (int row = 0; row < shape.rows; row++) {
        for (int column = 0; column < shape.columns; column++) {
            double x = shape_x(shape, column) * pitch, y = shape_y(shape, row) * pitch;
            field_set(field, field_index(shape, column, row),
                      cexp(-(x * x + y * y) / (square(waist) * spread) + TWO_PI * slope * x * I) /
                          spread);
        }
    }
    return field;
}

/* On odd and even grids, and through a slab, which counts as its thickness over n. */
START_TEST(a_gaussian_beam_spreads_as_it_should)
{
    struct shape in = {64 + _i % 2, 64}, out = {90, 91 - _i % 2};
    struct crossing crossing = in_air(300, 1, _i < 2 ? BETWEEN_POINTS : BETWEEN_SQUARES, in, out);
    if (_i % 2)
        crossing.passage = (struct passage){1, 200, {2, {{90, 1.5, 0}, {80, 2, 0}}}};
    struct lanes *there = fields_cross(&crossing, gaussian(in, 1, 10, 0, 0));
    ck_assert_double_lt(fields_distance(there, gaussian(out, 1, 10, 300, 0), out),
                        _i < 2 ? 2e-3 : 6e-3);
}
END_TEST

START_TEST(a_beam_that_leaves_does_not_come_back)
{
    struct shape shape = {64, 32};
    struct lanes *beam = gaussian(shape, 0.5, 4, 0, 0.5);
    /* It moves sideways by the padded window's width. */
    struct crossing crossing =
        in_air(64 / tan(asin(0.5)), 0.5, _i ? BETWEEN_POINTS : BETWEEN_SQUARES, shape, shape);
    ck_assert_double_lt(field_power(fields_cross(&crossing, beam), shape),
                        1e-5 * field_power(beam, shape));
}
END_TEST

START_TEST(power_never_grows_at_a_fine_pitch)
{
    struct shape shape = {24, 24};
    struct crossing crossing = in_air((double[]){0, 0.1, 1, 20}[_i / 2], 0.25,
                                      _i % 2 ? BETWEEN_POINTS : BETWEEN_SQUARES, shape, shape);
    struct hop *hop = fields_hop(&crossing);
    struct workspace space = fields_space(shape);
    struct lanes *field = fields_random(shape, 1);
    for (int i = 0; i < 20; i++) { /* this finds the greatest gain */
        double before = field_power(field, shape);
        hop_apply(hop, field, field, NO_SHIFT, i % 2, space.hop);
        ck_assert_double_le(field_power(field, shape), before * 1.001);
        ck_assert_double_gt(field_power(field, shape), 0);
    }
    hop_free(hop);
}
END_TEST

static struct lanes *transposed(const struct lanes *field, struct shape shape)
{
    struct shape turned = {shape.rows, shape.columns};
    struct lanes *result = field_new(fields_arena(), turned);
    for (int y = 0; y < shape.rows; y++)
        for (int x = 0; x < shape.columns; x++)
            field_set(result, field_index(turned, y, x), fields_at(field, shape, x, y));
    return result;
}

START_TEST(transposing_the_input_transposes_the_output)
{
    struct shape wide = {80, 48}, tall = {48, 80};
    struct crossing one = in_air(30, 0.53, BETWEEN_SQUARES, wide, wide),
                    other = in_air(30, 0.53, BETWEEN_SQUARES, tall, tall);
    struct lanes *field = fields_random(wide, 1);
    ck_assert_double_lt(fields_distance(fields_cross(&other, transposed(field, wide)),
                                        transposed(fields_cross(&one, field), wide), tall),
                        1e-5);
}
END_TEST

START_TEST(a_quick_shift_is_close_to_an_exact_one)
{
    struct shape shape = {64, 64};
    struct crossing crossing = in_air(20, 0.53, BETWEEN_SQUARES, shape, shape);
    struct hop *hop = fields_hop(&crossing);
    struct lanes *field = gaussian(shape, 0.53, 2, 0, 0.2), *quick = fields_random(shape, 1);
    hop_apply(hop, field, quick, (struct vec2){1.4, -0.6}, false, fields_space(shape).hop);
    crossing.shift = (struct vec2){1.4 * 0.53, -0.6 * 0.53};
    ck_assert_double_lt(fields_distance(quick, fields_cross(&crossing, field), shape), 0.01);
    hop_free(hop);
}
END_TEST

START_TEST(close_planes_need_less_padding)
{
    struct shape shape = {96, 8};
    struct crossing crossing = in_air(100, 20, BETWEEN_SQUARES, shape, shape);
    struct hop *hop = fields_hop(&crossing);
    ck_assert_uint_lt(hop_space_shared(hop, 1), hop_space_between(shape, shape, 1));
    float complex *response = response_new(&crossing);
    struct lanes *field = fields_random(shape, 1);
    ck_assert_double_lt(fields_distance(fields_cross(&crossing, field),
                                        convolve_plainly(response, field, shape, shape), shape),
                        2 * sqrt(HOP_DROPPED_ENERGY));
    mem_free(response);
    hop_free(hop);
}
END_TEST

static const struct {
    double z, pitch;
    enum between between;
    bool separable;
} products[] = {{1e4, 24, BETWEEN_BANDS, true},  {1e3, 12, BETWEEN_BANDS, true},
                {8e3, 12, BETWEEN_BANDS, false}, {400, 5, BETWEEN_BANDS, false},
                {1e4, 4, BETWEEN_POINTS, true},  {1e3, 2, BETWEEN_POINTS, false}};

/* The error that is measured on a lattice is the one that a field of noise meets. */
START_TEST(a_product_is_as_close_to_the_response_as_it_claims)
{
    struct shape in = {48, 40}, out = {44, 51};
    struct crossing crossing =
        in_air(products[_i].z, products[_i].pitch, products[_i].between, in, out);
    crossing.shift = (struct vec2){1.3 * crossing.pitch.x, -0.4 * crossing.pitch.y};
    if (_i == 1)
        crossing.passage.denser = (struct matter){1, {{900, 1.5, 1e-5}}};
    float complex *values = response_factors(&crossing);
    struct hop *hop = hop_within_reach(
        kernels_best(), in, out,
        (struct hop_response){NULL, values, values + in.columns + out.columns - 1}, 0);
    struct lanes *field = fields_random(in, 1), *there = fields_random(out, 2);
    hop_apply(hop, field, there, NO_SHIFT, false, space_for(in, out).hop);
    double error = fields_distance(there, fields_cross(&crossing, field), out),
           claimed = response_product_error(&crossing);
    ck_assert_double_eq_tol(error, claimed, 0.2 * claimed + 2e-4);
    ck_assert_int_eq(response_is_separable(&crossing), products[_i].separable);
    mem_free(values);
    hop_free(hop);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_table_of_kernels_convolves_and_has_its_adjoint, 0,
                        COUNT_OF(windows));
    tcase_add_loop_test(tests, a_hop_within_reach_keeps_every_offset_up_to_it, 0,
                        COUNT_OF(windows));
    tcase_add_loop_test(tests, a_separable_hop_is_the_hop_of_its_product, 0, COUNT_OF(windows));
    tcase_add_loop_test(tests, every_size_of_transform_filters_as_the_portable_one_does, 1, 3);
    tcase_add_loop_test(tests, a_hop_that_begins_the_next_gives_the_same_fields, 0, 8);
    tcase_add_loop_test(tests, a_product_is_as_close_to_the_response_as_it_claims, 0,
                        COUNT_OF(products));
    tcase_add_loop_test(tests, pointwise_kernels_match_plain_arithmetic, 0, 2);
    tcase_add_test(tests, threads_that_share_a_hop_give_the_same_bits);
    tcase_add_loop_test(tests, an_aperture_matches_direct_summation, 0, 6);
    tcase_add_loop_test(tests, a_gaussian_beam_spreads_as_it_should, 0, 4);
    tcase_add_loop_test(tests, a_beam_that_leaves_does_not_come_back, 0, 2);
    tcase_add_loop_test(tests, power_never_grows_at_a_fine_pitch, 0, 8);
    tcase_add_test(tests, transposing_the_input_transposes_the_output);
    tcase_add_test(tests, a_quick_shift_is_close_to_an_exact_one);
    tcase_add_test(tests, close_planes_need_less_padding);
}
