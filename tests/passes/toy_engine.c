/* The toy engine, and a job to run on it. */
#include "tests/passes/toy_engine.h"

#include "base/numeric.h"
#include "front/sampling.h"
#include "ir/lower.h"
#include "tests/support/support.h"

#include <string.h>

double toy_damage(const struct engine *engine, const struct unit *unit)
{
    double damage = 0;
    for (int kind = 0; unit && kind < ERROR_COUNT; kind++) {
        struct random random = random_branch(unit->stream, (uint64_t)kind);
        bool placement = error_places_layers((enum error_kind)kind);
        for (int layer = 1; engine->scale[kind] > 0 && layer <= (placement ? TOY_LAYERS : 1);
             layer++) {
            double error = unit->errors.size[kind] * random_signed(&random);
            if (!placement || unit->only_layer == 0 || unit->only_layer == layer)
                damage += (placement ? layer / 6.0 : 1) *
                          pow(fabs(error / engine->scale[kind]), engine->power);
        }
    }
    return damage;
}

double engine_score_cost(const struct engine *engine, const struct build *build,
                         const struct error_sizes *errors, const struct images *images)
{
    (void)errors;
    return (build->thick ? 20 : 1) * engine->seconds_per_image *
           (4.0 + (build->basis.count ? build->basis.count : (double)MIN(images->count, 700)));
}

bool engine_score(struct engine *engine, const struct build *build, const struct unit *unit,
                  const struct images *images, struct score_request request,
                  struct figures *figures)
{
    if (++engine->calls == engine->stop_after) {
        engine->diag->status = D2NNC_INTERRUPTED;
        return false;
    }
    engine->thick_calls += build->thick && build->samples == 2;
    engine->spent += engine_score_cost(engine, build, NULL, images);
    double damage = build->model->layers * toy_damage(engine, unit), right = 0, leads = 0;
    damage += build->thick ? engine->thick_damage : 0;
    if (build->basis.count && unit) {
        struct random random = unit->stream;
        damage = engine->axes_share * damage +
                 engine->axes_scatter * random_signed(&random) / build->basis.count;
    }
    for (size_t i = 0, cells = shape_area(images->shape); i < images->count; i++) {
        double lead =
            (images->grey[cells * i] * 256 + images->grey[cells * i + 1]) / 65536.0 - 0.03;
        right += lead > damage;
        leads += lead;
        if (request.predictions)
            request.predictions[i] = lead > damage ? images->label[i] : !images->label[i];
        if (request.doubt)
            request.doubt[i] = (float)(1 - lead) / 2;
        for (int c = 0; request.readings && c < 2; c++)
            request.readings[2 * i + c] = (float)(c == images->label[i] ? 1 : 1 - lead);
    }
    double count = (double)images->count;
    *figures = (struct figures){images->count, images->target ? NAN : right / count,
                                .psnr = images->target ? 30 + leads / count - 50 * damage : NAN};
    return true;
}

static struct images new_images(struct toy *toy, size_t count, size_t stride)
{
    uint8_t *grey = ARENA_NEW(&toy->data.arena, uint8_t, 2 * count);
    uint16_t *label = ARENA_NEW(&toy->data.arena, uint16_t, count);
    ck_assert(grey && label);
    for (size_t i = 0; i < count; i++) {
        size_t lead = (2 * (i * stride % count) + 1) * 32768 / count;
        grey[2 * i] = (uint8_t)(lead >> 8);
        grey[2 * i + 1] = (uint8_t)lead;
        label[i] = i % 2;
    }
    return (struct images){count, {2, 1}, {2, 1},
                           grey,  label,  .target = toy->design.task == TASK_IMAGE ? grey : NULL};
}

void toy_enlarge_images(struct toy *toy)
{
    struct images *sets[] = {&toy->data.train, &toy->data.validation, &toy->data.test};
    struct shape shape = {24, 24};
    toy->data.train.count = 20;
    for (size_t set = 0; set < COUNT_OF(sets); set++) {
        uint8_t *grey = ARENA_NEW(&toy->data.arena, uint8_t, sets[set]->count * shape_area(shape));
        ck_assert_ptr_nonnull(grey);
        for (size_t i = 0; i < sets[set]->count; i++)
            memcpy(grey + i * shape_area(shape), sets[set]->grey + 2 * i, 2);
        sets[set]->grey = grey;
        sets[set]->shape = shape;
    }
}

static bool save(void *context, const struct checkpoint *checkpoint)
{
    struct toy *toy = context;
    float *state = MEM_NEW(float, checkpoint->count);
    ck_assert_ptr_nonnull(state);
    memcpy(state, checkpoint->state, checkpoint->count * sizeof *state);
    mem_free(toy->saved.state);
    toy->saved = *checkpoint;
    toy->saved.state = state;
    return true;
}

struct toy *toy_new(enum task task)
{
    struct toy *toy = MEM_NEW(struct toy, 1);
    ck_assert_ptr_nonnull(toy);
    toy->engine = (struct engine){.scale = {[ERROR_LATERAL] = 1e-3, [ERROR_AXIAL] = 2e-3},
                                  .power = 2,
                                  .seconds_per_image = 2e-3,
                                  .diag = test_diag()};
    toy->detectors[0] = (struct detector){.class_index = 0, .sign = 1};
    toy->detectors[1] = (struct detector){.class_index = 1, .sign = 1};
    toy->design = (struct design){
        .path = "toy.xml",
        .seed = 1,
        .task = task,
        .source = {1, {0.75e-3}},
        .input.size = {0.03, 0.03},
        .layers.count = TOY_LAYERS,
        .detectors = {.count = 2, .list = toy->detectors},
        .class_count = 2,
        .tolerances = {true, {{[ERROR_LATERAL] = 1e-4, [ERROR_AXIAL] = 1e-4}}, .trials = 100}};
    ck_assert(optics_of_stack(&toy->design.optics, &toy->design.layers,
                              (struct layer){{200, 200}, .pitch = 0.4e-3},
                              (double[]){0.03, 0.03, 0.03, 0.03}, &toy->data.arena) &&
              sampling_choose(&toy->design, (struct shape){2, 1}, test_diag()));
    design_lower(&toy->design, &toy->medium, &toy->network);
    toy->data.test = new_images(toy, TOY_TEST, 763);
    toy->data.train = toy->data.validation = new_images(toy, TOY_VALIDATION, 1237);
    toy->model.layers = 1;
    toy->fragile.layers = 2;
    toy->job = (struct job){&toy->design, &toy->network, &toy->data,   &toy->engine,
                            test_diag(),  &toy->results, .save = save, .save_context = toy};
    return toy;
}

void toy_free(struct toy *toy)
{
    dataset_free(&toy->data);
    arena_free(&toy->results.arena);
    mem_free(toy->saved.state);
    mem_free(toy);
}
