/* Scoring, directly or through the input-to-detector matrix. */
#include "engine/scorer.h"

#include "base/blas.h"
#include "base/numeric.h"
#include "engine/judge.h"
#include "engine/readout.h"
#include "engine/rig.h"

#include <string.h>

/* Work goes in rounds of about this long, between which we report and can be stopped. */
#define ROUND_SECONDS 0.3
enum { MOST_PRODUCT_ROWS = 256, PRODUCT_FLOATS = 1 << 21 };

/* A thread's part of a matrix product. */
struct product {
    float *cells;  /* [re, im][image][lit cell] */
    float *values; /* [re, im][image][re, im][point] */
    float *power;  /* [image][channel][reading] */
};

struct scorer {
    struct engine *engine;
    struct rig rig;
    const struct model *model;
    const struct unit *unit;
    size_t lit_count, *lit; /* the cells that pass light in some image */
    float *matrix;          /* [channel][lit cell][re, im][point]; NULL for the direct way */
    int rows, parts;        /* images in one product, and 2 if their cells are complex */
    struct product *products;

    /* The round in hand: */
    size_t first;
    struct images block;
    float *readings, *leaving;
};

static bool find_lit(struct scorer *scorer, const struct images *sets, int set_count)
{
    const struct system *system = &scorer->rig.system;
    size_t cells = shape_area(system->plan.image);
    scorer->lit = ARENA_NEW(&scorer->rig.arena, size_t, cells);
    uint8_t *brightest = ARENA_NEW(&scorer->rig.arena, uint8_t, cells);
    if (!scorer->lit || !brightest)
        return false;
    for (const struct images *set = sets; set < sets + set_count; set++)
        for (const uint8_t *grey = set->grey; grey < set->grey + set->count * cells; grey += cells)
            for (size_t i = 0; i < cells; i++)
                brightest[i] = MAX(brightest[i], grey[i]);
    for (size_t i = 0; i < cells; i++)
        if (system->encoding[brightest[i]] != 0 || (i == cells - 1 && !scorer->lit_count))
            scorer->lit[scorer->lit_count++] = i;
    return true;
}

static size_t values_in(const struct scorer *scorer)
{
    return 2 * scorer->rig.system.detection.point_count;
}

static bool send_cell(void *context, size_t task, int worker)
{
    const struct scorer *scorer = context;
    const struct system *system = &scorer->rig.system;
    const struct flight *flight = &scorer->rig.flights[worker];
    size_t cell = scorer->first + task;
    memset(flight->cells, 0, shape_area(system->plan.image) * sizeof *flight->cells);
    flight->cells[scorer->lit[cell]] = 1;
    for (int channel = 0; channel < system->channel_count; channel++) {
        system_propagate(system, channel, flight, &scorer->rig.rooms[worker]);
        detection_gather(&system->detection, flight->tapes[channel].output,
                         scorer->matrix + (channel * scorer->lit_count + cell) * values_in(scorer));
    }
    return true;
}

/* Flights in one round. */
static size_t round_size(const struct scorer *scorer)
{
    return scorer->rig.staffing.shards *
           (size_t)clamp(ROUND_SECONDS / cost_forward(&scorer->rig.system.plan), 1, 256);
}

static bool go_on(const struct scorer *scorer, const char *task, const char *unit, size_t done,
                  size_t total)
{
    if (task)
        diag_progress(scorer->engine->diag,
                      (d2nnc_progress){task, unit, (double)done, (double)total, NULL});
    return !diag_interrupted(scorer->engine->diag);
}

static bool build_matrix(struct scorer *scorer, const char *task)
{
    const struct system *system = &scorer->rig.system;
    struct arena *arena = &scorer->rig.arena;
    size_t values = values_in(scorer), channels = system->channel_count;
    int threads = pool_threads(scorer->engine->pool);
    scorer->parts = system->plan.design->input.encoding == ENCODING_PHASE ? 2 : 1;
    scorer->rows = (int)clamp((double)PRODUCT_FLOATS / (double)(values + scorer->lit_count), 8,
                              MOST_PRODUCT_ROWS);
    scorer->matrix = ARENA_NEW(arena, float, channels * scorer->lit_count * values);
    scorer->products = ARENA_NEW(arena, struct product, threads);
    size_t rows = (size_t)scorer->rows * scorer->parts;
    for (int i = 0; scorer->products && i < threads; i++)
        scorer->products[i] = (struct product){
            ARENA_NEW(arena, float, rows * scorer->lit_count),
            ARENA_NEW(arena, float, rows *values),
            ARENA_NEW(arena, float, scorer->rows *channels * system->detection.readings)};
    if (arena->failed)
        return diag_no_memory(scorer->engine->diag);
    for (size_t count; scorer->first < scorer->lit_count; scorer->first += count) {
        count = MIN(round_size(scorer), scorer->lit_count - scorer->first);
        pool_run(scorer->rig.pool, count, send_cell, scorer);
        if (!go_on(scorer, task, "cells", scorer->first + count, scorer->lit_count))
            return false;
    }
    return true;
}

static bool prepare(struct scorer *scorer, const struct plan *plan, const struct build *build,
                    const struct images *sets, int set_count, const char *task)
{
    struct engine *engine = scorer->engine;
    double images = 0;
    for (int i = 0; i < set_count; i++)
        images += (double)sets[i].count;
    struct staffing staffing = cost_staffing(plan, pool_threads(engine->pool),
                                             (int)fmin(images, 1e6), false, false, engine->memory);
    if (!rig_new(&scorer->rig, engine, plan, staffing, scorer->unit) ||
        !system_set(&scorer->rig.system, (struct masks_view){build->model, NULL, build->surfaces},
                    scorer->unit) ||
        !find_lit(scorer, sets, set_count))
        return diag_no_memory(engine->diag);
    double cells = (double)scorer->lit_count;
    bool fits = cost_bytes(plan, staffing) + cost_matrix_bytes(plan, cells) <= engine->memory;
    bool cheaper = cost_by_matrix(plan, cells, images) < images * cost_forward(plan);
    return !fits || !cheaper || !values_in(scorer) || build_matrix(scorer, task);
}

struct scorer *scorer_new(struct engine *engine, const struct plan *plan, const struct build *build,
                          const struct unit *unit, const struct images *sets, int set_count,
                          const char *task)
{
    struct scorer *scorer = MEM_NEW(struct scorer, 1);
    if (!scorer) {
        (void)diag_no_memory(engine->diag);
        return NULL;
    }
    *scorer = (struct scorer){.engine = engine, .model = build->model, .unit = unit};
    if (prepare(scorer, plan, build, sets, set_count, task))
        return scorer;
    scorer_free(scorer);
    return NULL;
}

void scorer_free(struct scorer *scorer)
{
    if (scorer)
        rig_free(&scorer->rig);
    mem_free(scorer);
}

static void finish_image(const struct scorer *scorer, size_t image, const float *power)
{
    const struct system *system = &scorer->rig.system;
    const struct design *design = system->plan.design;
    size_t cells = shape_area(system->plan.image);
    const uint8_t *grey = scorer->block.grey + image * cells;
    float *reading = scorer->readings + image * system->detection.readings;
    scorer->leaving[image] = (float)system_leaving(system, grey, scorer->model->weight);
    readout_merge(design, scorer->model->weight, power, system->detection.readings, reading);
    flaws_add_noise(scorer->unit, scorer->first + image, scorer->leaving[image], reading,
                    design_readings(design));
}

static bool send_image(void *context, size_t image, int worker)
{
    const struct scorer *scorer = context;
    const struct system *system = &scorer->rig.system;
    const struct flight *flight = &scorer->rig.flights[worker];
    system_encode(system, scorer->block.grey + image * shape_area(system->plan.image),
                  flight->cells);
    system_forward(system, flight, &scorer->rig.rooms[worker]);
    finish_image(scorer, image, flight->power);
    return true;
}

static void lay_cells(const struct scorer *scorer, size_t first, size_t rows, float *cells)
{
    const struct system *system = &scorer->rig.system;
    for (size_t row = 0; row < rows; row++, cells += scorer->lit_count) {
        const uint8_t *grey = scorer->block.grey + (first + row) * shape_area(system->plan.image);
        for (size_t i = 0; i < scorer->lit_count; i++)
            cells[i] = crealf(system->encoding[grey[scorer->lit[i]]]);
        for (size_t i = 0; scorer->parts == 2 && i < scorer->lit_count; i++)
            cells[rows * scorer->lit_count + i] = cimagf(system->encoding[grey[scorer->lit[i]]]);
    }
}

/* values += i * other, both [re, im][point] */
static void add_turned(float *restrict values, const float *restrict other, size_t points)
{
    for (size_t i = 0; i < points; i++) {
        values[i] -= other[points + i];
        values[points + i] += other[i];
    }
}

static bool multiply_images(void *context, size_t task, int worker)
{
    const struct scorer *scorer = context;
    const struct system *system = &scorer->rig.system;
    const struct product *product = &scorer->products[worker];
    size_t first = task * scorer->rows,
           rows = MIN((size_t)scorer->rows, scorer->block.count - first);
    size_t values = values_in(scorer), readings = system->detection.readings;
    size_t channels = system->channel_count;
    lay_cells(scorer, first, rows, product->cells);
    for (size_t channel = 0; channel < channels; channel++) {
        blas_multiply((int)rows * scorer->parts, (int)values, (int)scorer->lit_count,
                      product->cells, scorer->matrix + channel * scorer->lit_count * values,
                      product->values, 0);
        double throughput = system_throughput(system, (int)channel);
        for (size_t row = 0; row < rows; row++) {
            float *own = product->values + row * values;
            if (scorer->parts == 2)
                add_turned(own, own + rows * values, values / 2);
            detection_read(&system->detection, own, throughput,
                           product->power + (row * channels + channel) * readings);
        }
    }
    for (size_t row = 0; row < rows; row++)
        finish_image(scorer, first + row, product->power + row * channels * readings);
    return true;
}

bool scorer_score(struct scorer *scorer, const struct images *images, struct score_request request,
                  struct figures *figures)
{
    struct engine *engine = scorer->engine;
    const struct system *system = &scorer->rig.system;
    size_t block =
        scorer->matrix ? (size_t)scorer->rows * 4 * pool_threads(engine->pool) : round_size(scorer);
    block = MIN(block, images->count);
    struct judge judge;
    bool ok = judge_new(&judge, system->plan.design, scorer->model, images, request,
                        system->detection.readings, (int)block, engine->pool);
    scorer->readings = ARENA_NEW(&judge.arena, float, block * system->detection.readings);
    scorer->leaving = ARENA_NEW(&judge.arena, float, block);
    if (!ok || judge.arena.failed)
        ok = diag_no_memory(engine->diag);
    for (scorer->first = 0; ok && scorer->first < images->count; scorer->first += block) {
        scorer->block = images_slice(images, scorer->first, block);
        if (scorer->matrix)
            pool_run(engine->pool, (scorer->block.count + scorer->rows - 1) / scorer->rows,
                     multiply_images, scorer);
        else
            pool_run(scorer->rig.pool, scorer->block.count, send_image, scorer);
        judge_add(&judge, &scorer->block, scorer->readings, scorer->leaving);
        ok = go_on(scorer, scorer->matrix ? NULL : request.task, "images", judge.count,
                   images->count);
    }
    *figures = judge_figures(&judge);
    judge_free(&judge);
    return ok;
}
