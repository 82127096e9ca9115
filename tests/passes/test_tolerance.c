/* The tolerance analysis on the real engine. Each object is a spot, spread evenly within REACH of
 * the axis, and its class is the side that it lies on. Two touching detectors tell which, so moving
 * them by d loses |d| / (2 REACH) of the accuracy. */
#include "base/numeric.h"
#include "front/sampling.h"
#include "ir/lower.h"
#include "optics/flaws.h"
#include "passes/fidelity.h"
#include "tests/support/support.h"

enum { COLUMNS = 24, ROWS = 2, IMAGES = 400, TRIALS = 200 };
#define PITCH 20e-6
#define REACH (4 * PITCH)
#define SHIFT (0.4 * PITCH)

struct splitter {
    struct design design;
    struct detector detectors[2];
    struct medium medium;
    struct network network;
    struct model model;
    uint8_t grey[IMAGES][ROWS][COLUMNS];
    uint16_t label[IMAGES];
    struct dataset data;
    struct results results;
    struct engine *engine;
};

static void draw_spots(struct splitter *splitter)
{
    for (int i = 0; i < IMAGES; i++) {
        double centre = REACH * ((2.0 * (i * 153 % IMAGES) + 1) / IMAGES - 1);
        splitter->label[i] = centre > 0;
        for (int cell = 0; cell < ROWS * COLUMNS; cell++) {
            double x = (cell % COLUMNS - (COLUMNS - 1) / 2.0) * PITCH;
            splitter->grey[i][cell / COLUMNS][cell % COLUMNS] =
                (uint8_t)lround(255 * exp(-square((x - centre) / (3.5 * PITCH))));
        }
    }
    splitter->data.test = splitter->data.validation = (struct images){
        IMAGES, {COLUMNS, ROWS}, .grey = &splitter->grey[0][0][0], .label = splitter->label};
}

static struct splitter *analyse(int threads, int trials)
{
    struct splitter *splitter = MEM_NEW(struct splitter, 1);
    ck_assert_ptr_nonnull(splitter);
    struct vec2 half = {COLUMNS * PITCH / 2, 8 * PITCH};
    splitter->detectors[0] = (struct detector){0, 1, {-half.x / 2, 0}, half, {0}};
    splitter->detectors[1] = (struct detector){1, 1, {half.x / 2, 0}, half, {0}};
    splitter->design = (struct design){
        .seed = 1,
        .source = {1, {1e-6}},
        .input = {.size = {COLUMNS * PITCH, ROWS * PITCH}, .threshold = -1},
        .layers.count = 1,
        .detectors = {.count = 2, .list = splitter->detectors},
        .class_count = 2,
        .tolerances = {true,
                       {.size = {[ERROR_AXIAL] = 1e-6, [ERROR_DETECTOR_SHIFT] = SHIFT}},
                       .trials = trials,
                       .accept = 0.97},
        .material.n = {1}};
    struct design *design = &splitter->design;
    ck_assert(optics_of_stack(&design->optics, &design->layers,
                              (struct layer){{32, 8}, .pitch = PITCH}, (double[]){0.2e-3, 0.2e-3},
                              &splitter->results.arena) &&
              sampling_choose(design, (struct shape){COLUMNS, ROWS}, test_diag()));
    design_lower(design, &splitter->medium, &splitter->network);
    ck_assert(model_new(&splitter->model, model_shape_for(&splitter->design)));
    splitter->model.weight[0] = 1;
    draw_spots(splitter);
    splitter->engine = engine_new(&splitter->network, threads, test_diag());
    struct job job = {design,           &splitter->network, &splitter->data,
                      splitter->engine, test_diag(),        .results = &splitter->results};
    ck_assert_msg(splitter->engine && pass_tolerance(&job, &splitter->model, NULL), "%s",
                  test_messages());
    return splitter;
}

static void splitter_free(struct splitter *splitter)
{
    engine_free(splitter->engine);
    model_free(&splitter->model);
    arena_free(&splitter->results.arena);
    mem_free(splitter);
}

static struct unit trial_unit(const struct splitter *splitter, int trial)
{
    return (struct unit){splitter->design.tolerances.errors,
                         .stream = random_stream(1, "tolerance trial", (uint64_t)trial)};
}

START_TEST(yield_loss_and_budget_are_those_of_the_geometry)
{
    struct splitter *splitter = analyse(1, TRIALS);
    const struct tolerance_result *result = &splitter->results.tolerance;
    ck_assert_double_eq(result->nominal, 1);
    double borne = 0.03 * 2 * REACH, passed = 0;
    for (int i = 0; i < TRIALS; i++) {
        struct unit unit = trial_unit(splitter, i);
        double shift = fabs(flaws_draw(&unit, ERROR_DETECTOR_SHIFT, 0).x);
        passed += lround(IMAGES * result->hardened.merits[i]) >= 388;
        ck_assert_double_eq_tol(1 - result->hardened.merits[i], shift / (2 * REACH), 1.5 / IMAGES);
    }
    ck_assert(result->hardened.yield == passed / TRIALS && passed > 100 && passed < 147);
    ck_assert_int_eq(result->sweeps[0].error, ERROR_DETECTOR_SHIFT);
    ck_assert_double_eq_tol(result->sweeps[0].loss / (SHIFT / (4 * REACH)), 1, 0.4);
    ck_assert_double_eq(result->sweeps[1].loss, 0);
    ck_assert_double_le(result->budget.size[ERROR_DETECTOR_SHIFT], borne / 0.9);
    ck_assert_double_ge(result->budget.size[ERROR_DETECTOR_SHIFT], 0.6 * borne / 0.9);
    ck_assert_double_ge(result->budget_check.yield, 0.9);
    splitter_free(splitter);
}
END_TEST

/* One image alone is always sent through the optics, never through the matrix. */
START_TEST(trials_on_threads_equal_the_direct_simulation)
{
    struct splitter *splitter = analyse(2, 10);
    struct unit unit = trial_unit(splitter, 0);
    struct plan plan = fidelity_first_choice(
        (struct subject){&splitter->design, &splitter->network, &splitter->data});
    double right = 0;
    for (size_t i = 0; i < IMAGES; i++) {
        struct images one = images_slice(&splitter->data.test, i, 1);
        struct figures figures;
        ck_assert(engine_score(splitter->engine,
                               &(struct build){.model = &splitter->model, .samples = plan.samples},
                               &unit, &one, (struct score_request){0}, &figures));
        right += figures.accuracy;
    }
    ck_assert_double_lt(right, IMAGES);
    ck_assert_double_eq(splitter->results.tolerance.hardened.merits[0], right / IMAGES);
    splitter_free(splitter);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, yield_loss_and_budget_are_those_of_the_geometry);
    tcase_add_test(tests, trials_on_threads_equal_the_direct_simulation);
}
