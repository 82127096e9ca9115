/* Scoring, directly or through the input-to-detector matrix. Ranks take portions of the matrix's
 * columns and of the images, and rank 0 judges all the readings in their order. */
#include "engine/scorer.h"

#include "base/blas.h"
#include "base/numeric.h"
#include "engine/crew.h"
#include "engine/judge.h"
#include "engine/readout.h"
#include "engine/rig.h"

#include <string.h>

/* Work goes in rounds of about this long, between which we report and can be stopped. */
#define ROUND_SECONDS 0.3
enum { MOST_PRODUCT_ROWS = 256, PRODUCT_FLOATS = 1 << 21, GATHERED_FLOATS = 1 << 25 };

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

    /* This rank's portion of the round in hand: */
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
    bool ok = scorer->lit && brightest;
    if (!crew_agree(scorer->engine->diag, ok) || !ok)
        return false;
    for (const struct images *set = sets; !ranks_own() && set < sets + set_count; set++)
        for (const uint8_t *grey = set->grey; grey < set->grey + set->count * cells; grey += cells)
            for (size_t i = 0; i < cells; i++)
                brightest[i] = MAX(brightest[i], grey[i]);
    ranks_broadcast(0, brightest, cells);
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

/* Whatever shapes the messages between ranks is for rank 0 to choose. */
static size_t chosen(size_t choice)
{
    ranks_broadcast(0, &choice, sizeof choice);
    return choice;
}

/* A rank's flights in one round. */
static size_t round_size(const struct scorer *scorer)
{
    return chosen(scorer->rig.staffing.shards *
                  (size_t)clamp(ROUND_SECONDS / cost_forward(&scorer->rig.system.plan), 1, 256));
}

static bool go_on(const struct scorer *scorer, const char *task, const char *unit, size_t done,
                  size_t total)
{
    if (task)
        diag_progress(scorer->engine->diag,
                      (d2nnc_progress){task, unit, (double)done, (double)total, NULL});
    return !crew_interrupted(scorer->engine->diag);
}

static void exchange_columns(const struct scorer *scorer)
{
    size_t values = values_in(scorer);
    for (int channel = 0; channel < scorer->rig.system.channel_count; channel++) {
        for (int rank = 0; rank < ranks_count(); rank++) {
            struct portion cells = ranks_portion(rank, scorer->lit_count, 1);
            ranks_broadcast(rank,
                            scorer->matrix + (channel * scorer->lit_count + cells.first) * values,
                            cells.count * values * sizeof(float));
        }
    }
}

static bool fill_matrix(struct scorer *scorer, const char *task)
{
    size_t cells = scorer->lit_count, round = round_size(scorer);
    struct portion own = ranks_portion(ranks_own(), cells, 1);
    for (size_t done = 0; done < ranks_portion(0, cells, 1).count; done += round) {
        scorer->first = own.first + done;
        if (done < own.count)
            pool_run(scorer->rig.pool, MIN(round, own.count - done), send_cell, scorer);
        if (!go_on(scorer, task, "cells", MIN((done + round) * ranks_count(), cells), cells))
            return false;
    }
    exchange_columns(scorer);
    return true;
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
    if (!crew_agree(scorer->engine->diag, !arena->failed))
        return diag_no_memory(scorer->engine->diag);
    return fill_matrix(scorer, task);
}

static bool set_rig(struct scorer *scorer, const struct plan *plan, const struct build *build,
                    size_t images)
{
    struct engine *engine = scorer->engine;
    int most = (int)MIN(ranks_portion(0, images, 1).count, 1000000);
    struct staffing staffing =
        cost_staffing(plan, pool_threads(engine->pool), most, false, false, engine->memory);
    return rig_new(&scorer->rig, engine, plan, staffing, scorer->unit) &&
           system_set(&scorer->rig.system, (struct masks_view){build->model, NULL, build->surfaces},
                      scorer->unit);
}

static bool choose_way(struct scorer *scorer, double images, const char *task)
{
    const struct plan *plan = &scorer->rig.system.plan;
    double cells = (double)scorer->lit_count;
    bool fits = cost_bytes(plan, scorer->rig.staffing) + cost_matrix_bytes(plan, cells) <=
                scorer->engine->memory;
    bool cheaper = cost_by_matrix(plan, cells, images) < images * cost_forward(plan);
    return !chosen(fits && cheaper && values_in(scorer)) || build_matrix(scorer, task);
}

struct scorer *scorer_new(struct engine *engine, const struct plan *plan, const struct build *build,
                          const struct unit *unit, const struct images *sets, int set_count,
                          const char *task)
{
    struct brief brief = {.lesson.plan = *plan, .build = *build, .unit = unit};
    for (int i = 0; i < set_count; i++)
        brief.images.count += sets[i].count;
    if (!crew_brief(engine, ORDER_SCORER_NEW, brief)) {
        (void)diag_no_memory(engine->diag);
        return NULL;
    }
    struct scorer *scorer = MEM_NEW(struct scorer, 1);
    if (scorer)
        *scorer = (struct scorer){.engine = engine, .model = build->model, .unit = unit};
    if (!crew_agree(engine->diag, scorer && set_rig(scorer, plan, build, brief.images.count)) ||
        !scorer || !find_lit(scorer, sets, set_count))
        (void)diag_no_memory(engine->diag);
    else if (choose_way(scorer, (double)brief.images.count, task))
        return scorer;
    scorer_free(scorer);
    return NULL;
}

void scorer_free(struct scorer *scorer)
{
    if (!scorer)
        return;
    crew_order(ORDER_SCORER_FREE);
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

/* Portions are whole products, whose rounding is then the same for any number of ranks. */
static size_t grain_of(const struct scorer *scorer)
{
    return scorer->matrix ? (size_t)scorer->rows : 1;
}

/* The images in one round, on all ranks together. */
static size_t block_size(const struct scorer *scorer, size_t images)
{
    size_t each = scorer->matrix ? (size_t)scorer->rows * 4 * pool_threads(scorer->engine->pool)
                                 : round_size(scorer);
    size_t fitting = GATHERED_FLOATS / (each * scorer->rig.system.detection.readings);
    return chosen(MIN(each * MAX(MIN((size_t)ranks_count(), fitting), 1), images));
}

static void add_room(struct scorer *scorer, struct arena *arena, size_t images)
{
    scorer->readings = ARENA_NEW(arena, float, images * scorer->rig.system.detection.readings);
    scorer->leaving = ARENA_NEW(arena, float, images);
}

/* Rank 0 has the round's pixels in `grey`, and ends with all its readings. */
static void read_round(struct scorer *scorer, uint8_t *grey, size_t first, size_t count)
{
    const struct system *system = &scorer->rig.system;
    size_t grain = grain_of(scorer);
    struct portion own = ranks_portion(ranks_own(), count, grain);
    ranks_scatter(grey, count, grain, shape_area(system->plan.image));
    scorer->first = first + own.first;
    scorer->block = (struct images){.count = own.count, .grey = grey};
    if (scorer->matrix)
        pool_run(scorer->engine->pool, (own.count + grain - 1) / grain, multiply_images, scorer);
    else
        pool_run(scorer->rig.pool, own.count, send_image, scorer);
    ranks_gather(scorer->readings, count, grain, system->detection.readings * sizeof(float));
    ranks_gather(scorer->leaving, count, grain, sizeof(float));
}

bool scorer_score(struct scorer *scorer, const struct images *images, struct score_request request,
                  struct figures *figures)
{
    struct engine *engine = scorer->engine;
    const struct system *system = &scorer->rig.system;
    crew_order(ORDER_SCORER_SCORE);
    size_t block = block_size(scorer, chosen(images->count));
    struct judge judge;
    bool ok = judge_new(&judge, system->plan.design, scorer->model, images, request,
                        system->detection.readings, (int)block, engine->pool);
    add_room(scorer, &judge.arena, block);
    ok = crew_agree(engine->diag, ok && !judge.arena.failed) || diag_no_memory(engine->diag);
    for (size_t first = 0; ok && first < images->count; first += block) {
        struct images round = images_slice(images, first, block);
        read_round(scorer, (uint8_t *)round.grey, first, round.count);
        judge_add(&judge, &round, scorer->readings, scorer->leaving);
        ok = go_on(scorer, scorer->matrix ? NULL : request.task, "images", judge.count,
                   images->count);
    }
    *figures = judge_figures(&judge);
    judge_free(&judge);
    return ok;
}

void scorer_follow(struct scorer *scorer)
{
    size_t count = chosen(0), block = block_size(scorer, count);
    size_t most = ranks_portion(0, block, grain_of(scorer)).count;
    struct arena arena = {0};
    uint8_t *grey = arena_alloc(&arena, most, shape_area(scorer->rig.system.plan.image));
    add_room(scorer, &arena, most);
    bool ok = crew_agree(scorer->engine->diag, !arena.failed);
    for (size_t first = 0; ok && first < count; first += block) {
        read_round(scorer, grey, first, MIN(block, count - first));
        ok = !crew_interrupted(scorer->engine->diag);
    }
    arena_free(&arena);
}
