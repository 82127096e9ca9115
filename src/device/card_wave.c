/* optics/elements/full_wave.c on a card, forward only. The host works out the sheets, and the card
 * solves for one sample at a time, which has fields enough to fill it. */
#include "device/card_element.h"

#include "base/numeric.h"
#include "optics/elements/states.h"
#include "optics/wave/gmres.h"
#include "optics/wave/grid.h"
#include "optics/wave/sheets.h"
#include "optics/wave/solve.h"

extern const char card_wave_kernels[];

enum { TERMS, BEFORE, AFTER }; /* a stage's tables */
enum { TERM_ROWS = 13, SUMMING_GROUPS = 256 };

/* The kernels' own. */
struct frame {
    int area, slices;
    struct wave_constants constants;
};

struct card_wave {
    struct card_hop sheets[WAVE_MOST_SLICES][SHEET_PARTS];
    struct gpu_buffer *work[SHEET_PARTS]; /* a slice's fields, on their way through its hops */
    struct gpu_buffer *products;          /* [group][vector] */
};

struct solver {
    const struct card_stage *stage;
    const struct wave_plate *plate;
    struct gpu *gpu;
    struct gpu_buffer *state, *terms, *const *work;
    struct frame frame;
};

static struct full_wave *host_of(const struct card_stage *stage)
{
    return stage->host->state;
}

static struct wave_grid grid_of(const struct stage *host)
{
    return wave_grid_of(host->plan->network, host->element->in);
}

/* The state is GMRES's vectors, and then the wave that has risen in the solution. */
static struct card_needs needs(const struct stage *host)
{
    struct wave_grid grid = grid_of(host);
    struct shape least = hop_least_size(grid.window, grid.size, 0);
    return (struct card_needs){least, .lone_spectrum = card_hop_spectrum(least, grid.size.rows),
                               .state = shape_area(grid.size) *
                                        (GMRES_VECTORS * wave_state_fields(grid) + WAVE_PARTS)};
}

static bool open_stage(struct card_stage *stage, struct gpu_arena *buffers, struct arena *arena)
{
    struct card_wave *wave = stage->wave = ARENA_NEW(arena, struct card_wave, 1);
    if (!wave)
        return false;
    for (int part = 0; part < SHEET_PARTS; part++)
        wave->work[part] = GPU_NEW(buffers, float complex, shape_area(grid_of(stage->host).size));
    wave->products = GPU_NEW(buffers, float complex, (size_t)SUMMING_GROUPS *GMRES_VECTORS);
    return card_open_mask(stage, buffers, arena);
}

/* [row][point], in the order of the kernels' enum. */
static void list_terms(const struct wave_plate *plate, float complex *list)
{
    struct shape size = plate->grid.size;
    const struct wave_way *way = &plate->ways[WAY_UP];
    const struct lanes *tables[] = {way->enter, way->near, way->far, way->leave};
    size_t area = shape_area(size);
    for (size_t i = 0; i < area; i++) {
        size_t at = field_index(size, (int)(i % size.columns), (int)(i / size.columns)),
               lane = at % LANES;
        const struct wave_terms *terms = &plate->terms[at / LANES];
        float complex own[] = {field_get(&terms->step, lane), field_get(&terms->emit, lane),
                               field_get(&terms->own, lane),
                               CMPLXF(terms->cosine[lane], terms->sine[lane]),
                               terms->sideways[lane]};
        for (size_t row = 0; row < COUNT_OF(own); row++)
            list[row * area + i] = own[row];
        for (size_t row = 0; row < TERM_ROWS - COUNT_OF(own); row++)
            list[(COUNT_OF(own) + row) * area + i] =
                field_get(tables[row / WAVE_PARTS] + row % WAVE_PARTS * field_size(size), at);
    }
}

static bool send_placed(struct card_stage *stage, const struct card_stage *before)
{
    const struct wave_plate *plate = &host_of(stage)->plate;
    const struct fourier *fourier = &plate->of_window;
    size_t count = TERM_ROWS * shape_area(plate->grid.size);
    float complex *terms = MEM_NEW(float complex, count);
    (void)before;
    if (!terms)
        return false;
    list_terms(plate, terms);
    stage->tables[TERMS] = gpu_copy_of(&stage->placed, terms, count * sizeof *terms);
    mem_free(terms);
    stage->plate.slice_gain = host_of(stage)->plated.plate.relief.gain;
    return stage->tables[TERMS] &&
           (stage->tables[BEFORE] =
                card_send_field(&stage->placed, NULL, fourier->before, fourier->window)) &&
           (stage->tables[AFTER] =
                card_send_field(&stage->placed, NULL, fourier->after, fourier->size)) &&
           card_hop_send(stage->hops, fourier->hop, stage->space->lines, &stage->placed);
}

static bool send_sheets(struct card_stage *stage)
{
    const struct wave_plate *plate = &host_of(stage)->plate;
    gpu_arena_free(&stage->setting);
    for (int slice = 0; slice < plate->grid.slices; slice++)
        for (int part = 0; part < SHEET_PARTS; part++)
            if (!card_hop_send(&stage->wave->sheets[slice][part], plate->sheets[slice][part],
                               stage->space->lines, &stage->setting))
                return false;
    return true;
}

static bool send_set(struct card_stage *stage)
{
    return card_send_plate(stage) && send_sheets(stage);
}

static bool set(struct card_stage *stage, const struct card_mask *mask, const struct unit *unit)
{
    const struct relief *relief = &host_of(stage)->plated.plate.relief;
    size_t area = shape_area(relief->shape);
    float *heights = MEM_NEW(float, 2 * area);
    bool ok = heights && card_set_mask(stage, mask, unit) &&
              gpu_read(stage->space->gpu, stage->plate.height, 0, heights, area * sizeof *heights);
    if (ok)
        field_pack(relief->height, (struct planes){heights, heights + area}, relief->shape);
    mem_free(heights);
    return ok && wave_sheets_set(&host_of(stage)->plate, relief->height) && send_sheets(stage);
}

static void tally(const struct solver *solver, double fields)
{
    gpu_counts(solver->gpu)->own_bytes += sizeof(float complex) * fields * solver->frame.area;
}

/* A mirror flips one part of the field against the other. */
static float across_sign(const struct solver *solver)
{
    return host_of(solver->stage)->mirrored ? -1 : 1;
}

static void sweep(void *context, int vector)
{
    const struct solver *solver = context;
    struct gpu_buffer *const *work = solver->work;
    struct frame frame = solver->frame;
    struct card_stream stream =
        card_stream_of(solver->stage->space, solver->plate->grid.size, 1, false);
    if (vector)
        GPU_RUN(solver->gpu, card_wave_kernels, "wave_fall", frame.area, solver->state,
                solver->terms, GPU_VALUE(frame), vector);
    else
        GPU_RUN(solver->gpu, card_wave_kernels, "wave_enter", frame.area, solver->state,
                solver->terms, GPU_VALUE(frame), work[0], work[1], across_sign(solver));
    for (int step = 0; step <= frame.slices; step++) {
        GPU_RUN(solver->gpu, card_wave_kernels, "wave_rise", frame.area, solver->state,
                solver->terms, GPU_VALUE(frame), vector, step, work[0], work[1], work[2]);
        for (int part = 0; step < frame.slices && part < SHEET_PARTS; part++)
            card_stream_filter(&stream, &solver->stage->wave->sheets[step][part], false, work[part],
                               work[part], false);
    }
    tally(solver, (6.0 * SHEET_PARTS + 2 * WAVE_PARTS) * frame.slices);
}

static void find_products(void *context, int vector, double complex *products)
{
    const struct solver *solver = context;
    struct gpu_buffer *sums = solver->stage->wave->products;
    float complex fetched[SUMMING_GROUPS][GMRES_VECTORS] = {0};
    int fields = wave_state_fields(solver->plate->grid);
    GPU_RUN_GROUPS(solver->gpu, card_wave_kernels, "wave_products", SUMMING_GROUPS, solver->state,
                   fields * solver->frame.area, vector, (int)SUMMING_GROUPS, sums);
    tally(solver, 2.0 * (vector + 1) * fields);
    gpu_read(solver->gpu, sums, 0, fetched, sizeof fetched);
    for (int i = 0; i <= vector; i++) {
        products[i] = 0;
        for (int group = 0; group < SUMMING_GROUPS; group++)
            products[i] += fetched[group][i];
    }
}

static void advance(void *context, const struct gmres_weights *weights)
{
    _Static_assert(GMRES_VECTORS == 4, "as the kernels have it");
    const struct solver *solver = context;
    int fields = wave_state_fields(solver->plate->grid), length = fields * solver->frame.area;
    GPU_RUN(solver->gpu, card_wave_kernels, "wave_advance", length, solver->state, length,
            WAVE_PARTS * solver->frame.area, GPU_VALUE(*weights));
    tally(solver, (weights->count + 1.0) * fields);
}

/* Between a sample's parts in the stream's field, and their plane waves in the work fields. */
static void transform(const struct solver *solver, int sample, bool back)
{
    const struct card_stage *stage = solver->stage;
    const struct wave_grid *grid = &solver->plate->grid;
    size_t bytes = shape_area(grid->window) * sizeof(float complex);
    for (int part = 0; part < WAVE_PARTS; part++) {
        struct card_stream stream =
            card_stream_of(stage->space, back ? grid->size : grid->window, 1, back);
        size_t offset = ((size_t)WAVE_PARTS * sample + part) * bytes;
        stream.field = solver->work[part];
        if (!back)
            gpu_copy(solver->gpu, stream.field, 0, stage->space->field, offset, bytes);
        card_stream_multiply(&stream,
                             (struct card_product){.screen = stage->tables[back ? AFTER : BEFORE]});
        card_stream_hop(&stream, stage->hops, NULL, 0);
        card_stream_multiply(&stream,
                             (struct card_product){.screen = stage->tables[back ? BEFORE : AFTER]});
        card_stream_settle(&stream);
        if (back)
            gpu_copy(solver->gpu, stage->space->field, offset, stream.field, 0, bytes);
    }
}

static void cross(const struct card_stage *stage, struct card_stream *stream)
{
    const struct wave_plate *plate = &host_of(stage)->plate;
    struct solver solver = {
        stage,
        plate,
        stream->gpu,
        stage->space->state,
        stage->tables[TERMS],
        stage->wave->work,
        {(int)shape_area(plate->grid.size), plate->grid.slices, plate->constants}};
    if (stage->plate.screen)
        card_stream_multiply(stream, (struct card_product){.screen = stage->plate.screen});
    card_stream_settle(stream);
    for (int sample = 0; sample < stream->count / WAVE_PARTS; sample++) {
        transform(&solver, sample, false);
        int sweeps = gmres_solve(&(struct gmres){&solver, sweep, find_products, advance,
                                                 plate->tolerance, plate->most_sweeps});
        GPU_RUN(solver.gpu, card_wave_kernels, "wave_leave", solver.frame.area, solver.state,
                solver.terms, GPU_VALUE(solver.frame), solver.work[0], solver.work[1],
                across_sign(&solver), sweeps ? 1.0F : NAN);
        transform(&solver, sample, true);
    }
}

const struct card_row card_wave_row = {needs, open_stage, send_placed,
                                       cross, set,        .send_set = send_set};
