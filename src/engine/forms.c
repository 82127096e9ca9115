/* Making the forms, and reading objects from them. */
#include "engine/forms.h"

#include "base/blas.h"
#include "base/numeric.h"

#include <string.h>

/* Forms are multiplied this many at a time, so that their products stay in the cache. */
enum { FORMS_AT_ONCE = 10 };

static void sort_taps(struct forms *forms)
{
    const struct detection *detection = &forms->system->detection;
    size_t *next = forms->first + 1;
    for (size_t i = 0; i < detection->tap_count; i++)
        next[detection->taps[i].reading]++;
    for (size_t reading = 0, start = 0; reading < (size_t)detection->readings; reading++) {
        size_t count = next[reading];
        forms->most_taps = MAX(forms->most_taps, count);
        next[reading] = start;
        start += count;
    }
    for (size_t i = 0; i < detection->tap_count; i++)
        forms->taps[next[detection->taps[i].reading]++] = detection->taps[i];
}

static size_t gathered_size(const struct forms *forms)
{
    return 2 * forms->most_taps * forms->fields;
}

size_t forms_size(const struct forms *forms)
{
    return (size_t)forms->count * forms->fields * forms->fields;
}

size_t forms_scratch(const struct forms *forms)
{
    return (size_t)FORMS_BLOCK * FORMS_AT_ONCE * forms->fields;
}

bool forms_new(struct forms *forms, const struct system *system, int fields, struct pool *pool,
               struct arena *arena)
{
    const struct detection *detection = &system->detection;
    *forms =
        (struct forms){system, pool, fields, .count = system->channel_count * detection->readings};
    forms->matrices = ARENA_NEW(arena, float, forms_size(forms));
    forms->first = ARENA_NEW(arena, size_t, (size_t)detection->readings + 1);
    forms->taps = ARENA_NEW(arena, struct tap, detection->tap_count);
    if (arena->failed)
        return false;
    sort_taps(forms);
    forms->gathered = ARENA_NEW(arena, float, 2 * gathered_size(forms) * pool_threads(pool));
    return forms->gathered;
}

/* One form's part of the values. */
struct part {
    const struct tap *taps;
    size_t count, start, stride, points;
    float gain;
};

static struct part part_of(const struct forms *forms, size_t form)
{
    const struct system *system = forms->system;
    size_t reading = form % system->detection.readings, channel = form / system->detection.readings;
    return (struct part){
        forms->taps + forms->first[reading], forms->first[reading + 1] - forms->first[reading],
        channel * system_values(system),     system->channel_count * system_values(system),
        system->detection.point_count,       (float)system->throughput[channel]};
}

/* Its values, and after them the same times each tap's share of the power. */
static void gather(const struct forms *forms, struct part part, const float *values, float *plain)
{
    float *shared = plain + gathered_size(forms);
    for (size_t field = 0; field < (size_t)forms->fields; field++) {
        const float *re = values + field * part.stride + part.start, *im = re + part.points;
        for (const struct tap *tap = part.taps; tap < part.taps + part.count; tap++) {
            *shared++ = part.gain * tap->share * (*plain++ = re[tap->point]);
            *shared++ = part.gain * tap->share * (*plain++ = im[tap->point]);
        }
    }
}

struct setting {
    const struct forms *forms;
    const float *values;
};

static bool set_form(void *context, size_t form, int worker)
{
    const struct setting *setting = context;
    const struct forms *forms = setting->forms;
    struct part part = part_of(forms, form);
    size_t size = (size_t)forms->fields * forms->fields;
    float *plain = forms->gathered + 2 * gathered_size(forms) * worker;
    gather(forms, part, setting->values, plain);
    if (part.count)
        blas_multiply(forms->fields, forms->fields, 2 * (int)part.count, plain,
                      plain + gathered_size(forms), forms->matrices + form * size,
                      BLAS_TRANSPOSE_B);
    return true;
}

void forms_set(const struct forms *forms, const float *values)
{
    pool_run(forms->pool, (size_t)forms->count, set_form, &(struct setting){forms, values});
}

/* Neighbouring readings may share a point, so the forms are taken in turn. */
void forms_set_adjoint(const struct forms *forms, const float *values, const float *by_matrices,
                       float *by_values)
{
    size_t fields = (size_t)forms->fields;
    memset(by_values, 0, fields * part_of(forms, 0).stride * sizeof *by_values);
    for (size_t form = 0; form < (size_t)forms->count; form++) {
        struct part part = part_of(forms, form);
        const float *slope = forms->gathered;
        if (!part.count)
            continue;
        gather(forms, part, values, forms->gathered);
        blas_multiply(forms->fields, 2 * (int)part.count, forms->fields,
                      by_matrices + form * fields * fields, forms->gathered + gathered_size(forms),
                      forms->gathered, 0);
        for (size_t field = 0; field < fields; field++) {
            float *re = by_values + field * part.stride + part.start, *im = re + part.points;
            for (const struct tap *tap = part.taps; tap < part.taps + part.count; tap++) {
                re[tap->point] += 2 * *slope++;
                im[tap->point] += 2 * *slope++;
            }
        }
    }
}

/* Eight sums side by side, which the compiler keeps in vectors. */
static float inner(const float *restrict a, const float *restrict b, size_t count)
{
    float sums[8] = {0};
    size_t i = 0;
    for (; i + 8 <= count; i += 8)
        for (size_t lane = 0; lane < 8; lane++)
            sums[lane] += a[i + lane] * b[i + lane];
    for (; i < count; i++)
        sums[0] += a[i] * b[i];
    return (sums[0] + sums[4] + (sums[1] + sums[5])) + (sums[2] + sums[6] + (sums[3] + sums[7]));
}

void forms_read(const struct forms *forms, const float *weights, int objects, float *power,
                float *scratch)
{
    size_t fields = (size_t)forms->fields, all = (size_t)forms->count;
    for (size_t first = 0; first < all; first += FORMS_AT_ONCE) {
        size_t count = MIN(FORMS_AT_ONCE, all - first);
        blas_multiply(objects, (int)(count * fields), forms->fields, weights,
                      forms->matrices + first * fields * fields, scratch, BLAS_TRANSPOSE_B);
        for (size_t object = 0; object < (size_t)objects; object++)
            for (size_t form = 0; form < count; form++)
                power[object * all + first + form] =
                    fmaxf(0, inner(weights + object * fields,
                                   scratch + (object * count + form) * fields, fields));
    }
}

static void scale(float *restrict to, const float *restrict from, float by, size_t count)
{
    for (size_t i = 0; i < count; i++)
        to[i] = by * from[i];
}

void forms_read_adjoint(const struct forms *forms, const float *weights, int objects,
                        const float *by_power, float *by_matrices, float *scratch)
{
    size_t fields = (size_t)forms->fields, all = (size_t)forms->count;
    for (size_t first = 0; first < all; first += FORMS_AT_ONCE) {
        size_t count = MIN(FORMS_AT_ONCE, all - first);
        for (size_t object = 0; object < (size_t)objects; object++)
            for (size_t form = 0; form < count; form++)
                scale(scratch + (object * count + form) * fields, weights + object * fields,
                      by_power[object * all + first + form], fields);
        blas_multiply((int)(count * fields), forms->fields, objects, scratch, weights,
                      by_matrices + first * fields * fields, BLAS_TRANSPOSE_A | BLAS_ADD);
    }
}
