/* Sweeps, and the sums that GMRES asks for. Pointwise work goes in short runs of plane waves, which
 * stay in the nearest cache from one slice to the next. */
#include "optics/wave/solve.h"

#include "base/numeric.h"
#include "optics/wave/gmres.h"

#include <string.h>

enum { RUN = 32, SHARES = 16 };

struct solver {
    const struct wave_plate *plate;
    const struct kernels *kernels;
    const struct workspace *space;
    int way;
    size_t size, state; /* lanes of a field, and of a vector */
    struct lanes *source, *vectors, *solution;
    size_t wanted; /* lanes of the solution */

    /* The work in hand: */
    void (*work)(struct solver *solver, size_t first, size_t count, size_t share);
    size_t lanes;
    int vector, step;
    const struct gmres_weights *weights;
    double complex products[SHARES][GMRES_VECTORS];
};

struct needs wave_needs(struct wave_grid grid, int threads)
{
    size_t size = field_size(grid.size), state = wave_state_fields(grid) * size;
    return (struct needs){hop_space_between(grid.size, grid.size, threads),
                          {GMRES_VECTORS * state + (WAVE_PARTS + STATE_SHEETS) * size},
                          .learning = 2 * state};
}

static struct solver solver_of(const struct wave_plate *plate, int way,
                               const struct workspace *space)
{
    size_t size = field_size(plate->grid.size), state = wave_state_fields(plate->grid) * size;
    struct lanes *source = space->spare[0] + GMRES_VECTORS * state;
    return (struct solver){plate,
                           plate->kernels,
                           space,
                           way,
                           size,
                           state,
                           source,
                           space->spare[0],
                           source + WAVE_PARTS * size,
                           .wanted = STATE_SHEETS * size};
}

/* The shares are the same for any number of threads, and so are the sums. */
static bool do_share(void *context, size_t share, int worker)
{
    struct solver *solver = context;
    size_t end = solver->lanes * (share + 1) / SHARES;
    (void)worker;
    for (size_t first = solver->lanes * share / SHARES; first < end; first += RUN)
        solver->work(solver, first, MIN((size_t)RUN, end - first), share);
    return true;
}

static void deal(struct solver *solver, size_t lanes,
                 void (*work)(struct solver *solver, size_t first, size_t count, size_t share))
{
    solver->work = work;
    solver->lanes = lanes;
    pool_run(solver->space->hop.pool, SHARES, do_share, solver);
}

static struct lanes *field_of(const struct solver *solver, int vector, int field)
{
    return solver->vectors + vector * solver->state + field * solver->size;
}

static int slice_at(const struct solver *solver, int step)
{
    return solver->way == WAY_UP ? step : solver->plate->grid.slices - 1 - step;
}

static struct lanes *sheet_of(const struct solver *solver, int vector, int step)
{
    return field_of(solver, vector, STATE_SHEETS + SHEET_PARTS * slice_at(solver, step));
}

static struct wave_run run_of(const struct solver *solver, struct lanes *wave, size_t first,
                              size_t count)
{
    return (struct wave_run){&solver->plate->constants,
                             solver->plate->terms + first,
                             {wave + first, wave + solver->size + first},
                             count,
                             solver->size};
}

static void multiply_wave(const struct solver *solver, struct lanes *to, const struct lanes *table,
                          const struct lanes *from, size_t first, size_t count)
{
    for (size_t at = first; at < WAVE_PARTS * solver->size; at += solver->size)
        solver->kernels->multiply(to + at, table + at, from + at, count, false);
}

/* All that comes of the last vector's sheets, up to where the light enters. */
static void fall(struct solver *solver, size_t first, size_t count, size_t share)
{
    const struct wave_way *way = &solver->plate->ways[solver->way];
    int vector = solver->vector;
    struct lanes *fallen = field_of(solver, vector, STATE_FALLEN);
    struct wave_run run = run_of(solver, fallen, first, count);
    (void)share;
    multiply_wave(solver, fallen, way->far, field_of(solver, vector - 1, STATE_RISEN), first,
                  count);
    for (int step = solver->plate->grid.slices - 1; step >= 0; step--)
        solver->kernels->wave_fall(&run, sheet_of(solver, vector - 1, step) + first,
                                   sheet_of(solver, vector, step) + first);
    multiply_wave(solver, field_of(solver, vector, STATE_RISEN), way->near, fallen, first, count);
}

/* From the sheet before a step to the field of that step's own. */
static void rise(struct solver *solver, size_t first, size_t count, size_t share)
{
    int vector = solver->vector, step = solver->step;
    struct wave_run run = run_of(solver, field_of(solver, vector, STATE_RISEN), first, count);
    (void)share;
    if (step)
        solver->kernels->wave_rise(&run, sheet_of(solver, vector, step - 1) + first);
    if (step < solver->plate->grid.slices)
        solver->kernels->wave_meet(&run, sheet_of(solver, vector, step) + first);
}

static void sweep(void *context, int vector)
{
    struct solver *solver = context;
    const struct wave_plate *plate = solver->plate;
    solver->vector = vector;
    if (vector) {
        deal(solver, solver->size, fall);
    } else {
        memset(solver->vectors, 0, solver->state * sizeof(struct lanes));
        multiply_wave(solver, field_of(solver, 0, STATE_RISEN), plate->ways[solver->way].enter,
                      solver->source, 0, solver->size);
    }
    for (solver->step = 0; solver->step < plate->grid.slices; solver->step++) {
        struct lanes *field = sheet_of(solver, vector, solver->step);
        deal(solver, solver->size, rise);
        for (int part = 0; part < SHEET_PARTS; part++, field += solver->size)
            hop_apply(plate->sheets[slice_at(solver, solver->step)][part], field, field, NO_SHIFT,
                      false, solver->space->hop);
    }
    deal(solver, solver->size, rise);
}

static void add_products(struct solver *solver, size_t first, size_t count, size_t share)
{
    for (int i = 0; i <= solver->vector; i++)
        solver->products[share][i] += solver->kernels->inner(
            field_of(solver, i, 0) + first, field_of(solver, solver->vector, 0) + first, count);
}

static void find_products(void *context, int vector, double complex *products)
{
    struct solver *solver = context;
    solver->vector = vector;
    memset(solver->products, 0, sizeof solver->products);
    deal(solver, solver->state, add_products);
    for (int i = 0; i <= vector; i++) {
        products[i] = 0;
        for (int share = 0; share < SHARES; share++)
            products[i] += solver->products[share][i];
    }
}

static void combine(struct solver *solver, size_t first, size_t count, size_t share)
{
    const struct gmres_weights *weights = solver->weights;
    (void)share;
    for (int i = 0; first < solver->wanted && i < weights->count; i++)
        solver->kernels->blend(solver->solution + first, 1, field_of(solver, i, 0) + first,
                               weights->solution[i], MIN(count, solver->wanted - first));
    for (int i = 1; i < weights->count; i++)
        solver->kernels->blend(solver->vectors + first, i == 1 ? weights->residual[0] : 1,
                               field_of(solver, i, 0) + first, weights->residual[i], count);
}

static void advance(void *context, const struct gmres_weights *weights)
{
    struct solver *solver = context;
    solver->weights = weights;
    deal(solver, solver->state, combine);
}

static void spin(const struct solver *solver, struct lanes *wave)
{
    struct wave_run run = run_of(solver, wave, 0, solver->size);
    solver->kernels->wave_spin(&run);
}

static void conjugate(struct lanes *field, size_t count)
{
    for (size_t i = 0; i < count; i++)
        for (int lane = 0; lane < LANES; lane++)
            field[i].im[lane] = -field[i].im[lane];
}

/* The adjoint is the transpose between two conjugates. */
static int solve(struct solver *solver, const struct lanes *in, size_t part)
{
    const struct wave_plate *plate = solver->plate;
    size_t window = field_size(plate->grid.window);
    for (size_t i = 0; i < WAVE_PARTS; i++) {
        struct lanes *source =
            memcpy(solver->source + i * solver->size, in + i * part, window * sizeof *in);
        if (solver->way == WAY_TRANSPOSED)
            conjugate(source, window);
        fourier_apply(&plate->of_window, source, source, false, solver->space->hop);
    }
    spin(solver, solver->source);
    memset(solver->solution, 0, solver->wanted * sizeof(struct lanes));
    int sweeps = gmres_solve(&(struct gmres){solver, sweep, find_products, advance,
                                             plate->tolerance, plate->most_sweeps});
    if (!sweeps)
        solver->kernels->blend(solver->solution, NAN, solver->source, 0, WAVE_PARTS * solver->size);
    return sweeps;
}

/* Spoils the wave. */
static void give(const struct solver *solver, struct lanes *wave, struct lanes *out)
{
    const struct fourier *fourier = &solver->plate->of_window;
    size_t window = field_size(fourier->window);
    spin(solver, wave);
    for (int i = 0; i < WAVE_PARTS; i++, wave += solver->size) {
        fourier_apply(fourier, wave, wave, true, solver->space->hop);
        if (solver->way == WAY_TRANSPOSED)
            conjugate(wave, window);
        memcpy(out + i * solver->space->part, wave, window * sizeof *out);
    }
}

static void give_through(const struct solver *solver, struct lanes *out)
{
    multiply_wave(solver, solver->solution, solver->plate->ways[solver->way].leave,
                  solver->solution, 0, solver->size);
    give(solver, solver->solution, out);
}

int wave_cross(const struct wave_plate *plate, const struct lanes *in, struct lanes *out,
               struct lanes *echo, const struct workspace *space)
{
    struct solver solver = solver_of(plate, WAY_UP, space);
    int sweeps = solve(&solver, in, space->part);
    give_through(&solver, out);
    if (!echo)
        return sweeps;
    multiply_wave(&solver, solver.source, plate->mirror, solver.source, 0, solver.size);
    plate->kernels->multiply_add(solver.source, plate->sink,
                                 solver.solution + STATE_FALLEN * solver.size,
                                 WAVE_PARTS * solver.size, false);
    if (!sweeps)
        plate->kernels->blend(solver.source, NAN, solver.solution, 0, WAVE_PARTS * solver.size);
    give(&solver, solver.source, echo);
    return sweeps;
}

static void add_to_sums(const struct solver *there, const struct solver *back, struct lanes *sums)
{
    const struct fourier *fourier = &there->plate->of_grid;
    for (size_t at = STATE_SHEETS * there->size; at < there->state; at += there->size) {
        struct lanes *sheets[] = {there->solution + at, back->solution + at};
        for (size_t i = 0; i < COUNT_OF(sheets); i++)
            fourier_apply(fourier, sheets[i], sheets[i], true, there->space->hop);
        there->kernels->multiply_add(sums, sheets[0], sheets[1], there->size, false);
        sums += there->size;
    }
}

/* A solution is too large to keep from the way forward, so it is found again. */
int wave_cross_back(const struct wave_plate *plate, const struct lanes *in, struct lanes *out,
                    const struct lanes *arrived, struct lanes *sums, const struct workspace *space)
{
    struct solver there = solver_of(plate, WAY_UP, space);
    struct solver back = solver_of(plate, WAY_TRANSPOSED, space);
    if (sums) {
        there.wanted = back.wanted = there.state;
        there.solution = space->spare[1];
        back.solution = there.solution + there.state;
        solve(&there, arrived, field_size(plate->grid.window));
    }
    int sweeps = solve(&back, in, space->part);
    if (sums)
        add_to_sums(&there, &back, sums);
    give_through(&back, out);
    return sweeps;
}
