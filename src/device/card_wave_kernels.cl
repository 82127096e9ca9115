/* optics/kernels_wave.h, with an item for each plane wave. The state is four vectors, and then the
 * solution's risen wave. A vector is the risen wave, the fallen one and each slice's sheet. */

enum { STEP, EMIT, OWN, DIRECTION, SIDEWAYS, ENTERING, NEAR_END = 7, FAR_END = 9, LEAVING = 11 };
enum { VECTORS = 4, SHEETS = 4 };

/* A complex number in an argument, which the host aligns as a float. */
typedef struct {
    float re, im;
} given;

typedef struct {
    int area, slices;
    given inverse, to_z, from_z, own_part, own_part_z;
} frame;

typedef struct {
    pair first, second;
} two;

typedef struct {
    pair step, emit, direction;
    float sideways;
} line;

FUNCTION pair taken(given z)
{
    return pair_of(z.re, z.im);
}

FUNCTION two two_of(pair first, pair second)
{
    two both;
    both.first = first;
    both.second = second;
    return both;
}

FUNCTION int field_at(frame of, int vector, int field)
{
    return (vector * (SHEETS + 3 * of.slices) + field) * of.area + ITEM;
}

FUNCTION two two_at(GLOBAL const pair *fields, frame of, int at)
{
    return two_of(fields[at], fields[at + of.area]);
}

FUNCTION void put_two(GLOBAL pair *fields, frame of, int at, two both)
{
    fields[at] = both.first;
    fields[at + of.area] = both.second;
}

FUNCTION two by_table(GLOBAL const pair *terms, frame of, int table, two wave)
{
    two by = two_at(terms, of, table * of.area + ITEM);
    return two_of(times(by.first, wave.first), times(by.second, wave.second));
}

FUNCTION line line_of(GLOBAL const pair *terms, frame of)
{
    line own;
    own.step = terms[STEP * of.area + ITEM];
    own.emit = terms[EMIT * of.area + ITEM];
    own.direction = terms[DIRECTION * of.area + ITEM];
    own.sideways = terms[SIDEWAYS * of.area + ITEM].re;
    return own;
}

FUNCTION two spun(line own, two both)
{
    float cosine = own.direction.re, sine = own.direction.im;
    return two_of(minus(scaled(both.second, cosine), scaled(both.first, sine)),
                  plus(scaled(both.first, cosine), scaled(both.second, sine)));
}

FUNCTION pair as_tm(line own, frame of, pair te)
{
    return minus(te, scaled(times(te, taken(of.inverse)), own.sideways * own.sideways));
}

FUNCTION two past_sheet(line own, frame of, two wave, two sheet, pair along_z, float way)
{
    pair tm = plus(times(as_tm(own, of, own.emit), sheet.second),
                   scaled(times(taken(of.from_z), along_z), way * own.sideways));
    return two_of(times(own.step, plus(wave.first, times(own.emit, sheet.first))),
                  times(own.step, plus(wave.second, tm)));
}

FUNCTION pair z_of(line own, frame of, pair tm)
{
    return scaled(times(times(taken(of.to_z), own.emit), tm), own.sideways);
}

/* Starts vector 0 from the light that comes, and the solution from nothing. */
KERNEL wave_enter(GLOBAL pair *state, GLOBAL const pair *terms, frame of, GLOBAL const pair *along,
                  GLOBAL const pair *across, float sign)
{
    if (ITEM >= of.area)
        return;
    two light = spun(line_of(terms, of), two_of(along[ITEM], scaled(across[ITEM], sign)));
    put_two(state, of, field_at(of, 0, 0), by_table(terms, of, ENTERING, light));
    for (int field = 2; field < SHEETS + 3 * of.slices; field++)
        state[field_at(of, 0, field)] = pair_of(0, 0);
    put_two(state, of, field_at(of, VECTORS, 0), two_of(pair_of(0, 0), pair_of(0, 0)));
}

/* Starts a vector from all that comes of the last one's sheets. */
KERNEL wave_fall(GLOBAL pair *state, GLOBAL const pair *terms, frame of, int vector)
{
    if (ITEM >= of.area)
        return;
    line own = line_of(terms, of);
    pair self = terms[OWN * of.area + ITEM], te = minus(self, taken(of.own_part));
    pair tm = minus(as_tm(own, of, self), taken(of.own_part));
    pair z = minus(scaled(self, own.sideways * own.sideways), taken(of.own_part_z));
    two wave = by_table(terms, of, FAR_END, two_at(state, of, field_at(of, vector - 1, 0)));
    for (int slice = of.slices - 1; slice >= 0; slice--) {
        int from = field_at(of, vector - 1, SHEETS + 3 * slice),
            to = field_at(of, vector, SHEETS + 3 * slice);
        two old = spun(own, two_at(state, of, from));
        pair along_z = state[from + 2 * of.area];
        put_two(state, of, to,
                spun(own, two_of(plus(times(te, old.first), wave.first),
                                 plus(times(tm, old.second), wave.second))));
        state[to + 2 * of.area] = minus(times(z, along_z), z_of(own, of, wave.second));
        wave = past_sheet(own, of, wave, old, along_z, -1);
    }
    put_two(state, of, field_at(of, vector, 2), wave);
    put_two(state, of, field_at(of, vector, 0), by_table(terms, of, NEAR_END, wave));
}

/* The work fields come with the sheet before a step, and leave with the field at that step's own.
 */
KERNEL wave_rise(GLOBAL pair *state, GLOBAL const pair *terms, frame of, int vector, int step,
                 GLOBAL pair *along, GLOBAL pair *across, GLOBAL pair *along_z)
{
    int i = ITEM, at = field_at(of, vector, SHEETS + 3 * step);
    if (i >= of.area)
        return;
    line own = line_of(terms, of);
    two wave = two_at(state, of, field_at(of, vector, 0));
    if (step > 0) {
        two sheet = two_of(along[i], across[i]);
        put_two(state, of, at - 3 * of.area, sheet);
        state[at - of.area] = along_z[i];
        wave = past_sheet(own, of, wave, spun(own, sheet), along_z[i], 1);
        put_two(state, of, field_at(of, vector, 0), wave);
    }
    if (step == of.slices)
        return;
    two met = spun(own, wave);
    along[i] = plus(state[at], met.first);
    across[i] = plus(state[at + of.area], met.second);
    along_z[i] = plus(state[at + 2 * of.area], z_of(own, of, wave.second));
}

/* Each group's share of the sums of conj(v[i]) v[vector]. */
KERNEL wave_products(GLOBAL const pair *state, int length, int vector, int groups,
                     GLOBAL pair *products)
{
    LOCAL_ARRAY float room[GROUP];
    for (int other = 0; other <= vector; other++) {
        pair sum = pair_of(0, 0);
        for (int i = ITEM; i < length; i += groups * GROUP)
            sum =
                plus(sum, times(conjugate(state[other * length + i]), state[vector * length + i]));
        float re = group_sum(sum.re, room), im = group_sum(sum.im, room);
        if (MEMBER == 0)
            products[GROUP_INDEX * VECTORS + other] = pair_of(re, im);
    }
}

/* As struct gmres_weights. */
typedef struct {
    int count;
    given solution[VECTORS], residual[VECTORS];
} weights;

KERNEL wave_advance(GLOBAL pair *state, int length, int wanted, weights by)
{
    int i = ITEM;
    if (i >= length)
        return;
    pair solution = pair_of(0, 0), residual = pair_of(0, 0);
    for (int vector = 0; vector < by.count; vector++) {
        pair value = state[vector * length + i];
        solution = plus(solution, times(taken(by.solution[vector]), value));
        residual = plus(residual, times(taken(by.residual[vector]), value));
    }
    state[i] = residual;
    if (i < wanted)
        state[VECTORS * length + i] = plus(state[VECTORS * length + i], solution);
}

KERNEL wave_leave(GLOBAL const pair *state, GLOBAL const pair *terms, frame of, GLOBAL pair *along,
                  GLOBAL pair *across, float sign, float gain)
{
    if (ITEM >= of.area)
        return;
    two light = spun(line_of(terms, of),
                     by_table(terms, of, LEAVING, two_at(state, of, field_at(of, VECTORS, 0))));
    along[ITEM] = scaled(light.first, gain);
    across[ITEM] = scaled(light.second, gain * sign);
}
