/* Carrying structures from rank 0 to the others. All ranks run the same program, so a structure
 * goes as its bytes, and then each of its pointers is made to point at a copy, or cleared. */
#include "engine/distribute.h"

#include "base/numeric.h"

#include <string.h>

void distribute_order(enum order order)
{
    if (!ranks_own())
        ranks_order((int)order);
}

/* One more than the highest rank that has failed, and whether any is interrupted. */
struct poll {
    int failed, interrupted;
};

static struct poll poll_ranks(struct diag *diag, bool ok)
{
    int votes[] = {ok ? 0 : ranks_own() + 1, diag_interrupted(diag)};
    ranks_greatest(votes, COUNT_OF(votes));
    if (votes[1] && diag->status == D2NNC_OK)
        diag->status = D2NNC_INTERRUPTED;
    return (struct poll){votes[0], votes[1]};
}

bool distribute_agree(struct diag *diag, bool ok)
{
    if (ranks_count() == 1)
        return ok;
    int failed = poll_ranks(diag, ok).failed;
    if (failed > 1)
        diag_note(diag, "rank %d cannot go on", failed - 1);
    return !failed;
}

bool distribute_interrupted(struct diag *diag)
{
    return poll_ranks(diag, true).interrupted;
}

struct carrier {
    struct diag *diag;
    struct arena *arena;
};

/* `field` is the address of a pointer, which on every rank is still rank 0's. Rank 0 only reads. */
static bool make_room(struct carrier carrier, const void *field, size_t size, void **block)
{
    memcpy(block, field, sizeof *block);
    if (!*block)
        return true;
    if (ranks_own()) {
        *block = arena_alloc(carrier.arena, size, 1);
        memcpy((void *)field, block, sizeof *block);
    }
    return distribute_agree(carrier.diag, *block);
}

static bool carry(struct carrier carrier, const void *field, size_t size)
{
    void *block;
    if (!make_room(carrier, field, size, &block))
        return false;
    ranks_broadcast(0, block, block ? size : 0);
    return true;
}
#define CARRY(carrier, field, count) carry((carrier), &(field), (size_t)(count) * sizeof *(field))

static bool scatter(struct carrier carrier, const void *field, size_t count, size_t size)
{
    void *block;
    if (!make_room(carrier, field, ranks_portion(ranks_own(), count, 1).count * size, &block))
        return false;
    if (block)
        ranks_scatter(block, count, 1, size);
    return true;
}

static bool carry_medium(struct carrier carrier, const struct medium *medium)
{
    return CARRY(carrier, medium->delay, medium->levels) &&
           CARRY(carrier, medium->height, medium->levels) &&
           CARRY(carrier, medium->amplitude, medium->levels) &&
           CARRY(carrier, medium->code, medium->levels);
}

static bool carry_plan(struct carrier carrier, struct plan *plan)
{
    if (!CARRY(carrier, plan->network, 1))
        return false;
    const struct network *network = plan->network;
    int stacks = source_stacks(&network->source);
    bool ok = CARRY(carrier, network->detectors.list, network->detectors.count) &&
              CARRY(carrier, network->head, 1) &&
              CARRY(carrier, network->optics.list, network->optics.count) &&
              CARRY(carrier, network->media, stacks);
    for (int i = 0; ok && i < network->optics.count; i++)
        ok = CARRY(carrier, network->optics.list[i].material, 1);
    for (int stack = 0; ok && stack < stacks; stack++)
        ok = carry_medium(carrier, &network->media[stack]);
    return ok;
}

static bool carry_masks(struct carrier carrier, const struct model **field)
{
    if (!CARRY(carrier, *field, 1))
        return false;
    struct model *model = (struct model *)*field;
    if (!model)
        return true;
    if (ranks_own()) {
        model->values = model->head = NULL;
        model->count = model->head_count = 0;
    }
    size_t neurons = model_neurons(model);
    return CARRY(carrier, model->phase, neurons) && CARRY(carrier, model->amplitude, neurons) &&
           CARRY(carrier, model->bias, 2 * neurons) && CARRY(carrier, model->level, neurons) &&
           CARRY(carrier, model->weight, model->channels);
}

static bool carry_build(struct carrier carrier, const struct network *network, struct build *build)
{
    int count = source_stacks(&network->source) * network->layers.count;
    bool ok = carry_masks(carrier, &build->model) && CARRY(carrier, build->surfaces, count);
    for (int i = 0; ok && build->surfaces && i < count; i++) {
        const struct surface *surface = &build->surfaces[i];
        size_t points = shape_area(surface->shape);
        ok = CARRY(carrier, surface->height, points) &&
             CARRY(carrier, surface->transmission, points) && CARRY(carrier, surface->bias, points);
    }
    return ok;
}

static bool carry_text(struct carrier carrier, const char **text)
{
    size_t size = !ranks_own() && *text ? strlen(*text) + 1 : 0;
    ranks_broadcast(0, &size, sizeof size);
    return CARRY(carrier, *text, size);
}

bool distribute_carry_brief(struct diag *diag, struct arena *arena, struct brief *brief)
{
    struct carrier carrier = {diag, arena};
    ranks_broadcast(0, brief, sizeof *brief);
    return carry_text(carrier, &brief->fit.name) && carry_plan(carrier, &brief->fit.plan) &&
           carry_build(carrier, brief->fit.plan.network, &brief->build) &&
           CARRY(carrier, brief->unit, 1) && CARRY(carrier, brief->images.target, 0);
}

bool distribute_brief(const struct engine *engine, enum order order, struct brief brief)
{
    if (ranks_count() == 1 || ranks_own())
        return true;
    brief.threads = pool_threads(engine->pool);
    brief.memory = engine->device->memory;
    brief.images.grey = NULL;
    brief.images.label = NULL;
    brief.images.value = NULL;
    distribute_order(order);
    /* The second is for the others' engines. */
    return distribute_carry_brief(engine->diag, NULL, &brief) &&
           distribute_agree(engine->diag, true);
}

/* Gives the other ranks a gradient of their own, for these masks. */
static bool add_gradient(struct carrier carrier, const struct model *masks, struct model **gradient)
{
    bool ok = true;
    if (ranks_own() && masks) {
        *gradient = ARENA_NEW(carrier.arena, struct model, 1);
        ok = *gradient && model_new(*gradient, model_shape_of(masks)) &&
             arena_adopt(carrier.arena, (*gradient)->values);
    }
    return !masks || distribute_agree(carrier.diag, ok);
}

bool distribute_carry_step(struct diag *diag, struct arena *arena, struct dealt_step *dealt)
{
    struct carrier carrier = {diag, arena};
    struct step *step = &dealt->step;
    struct images *images = &dealt->images;
    ranks_broadcast(0, dealt, sizeof *dealt);
    size_t count = images->count;
    return carry_masks(carrier, &step->masks.model) && carry_masks(carrier, &step->virtual_model) &&
           CARRY(carrier, step->masks.aim, model_neurons(step->masks.model)) &&
           add_gradient(carrier, step->masks.model, &step->gradient) &&
           add_gradient(carrier, step->virtual_model, &step->virtual_gradient) &&
           scatter(carrier, &step->draws, count, sizeof *step->draws) &&
           scatter(carrier, &images->label, count, sizeof *images->label) &&
           scatter(carrier, &images->grey, count, shape_area(images->shape)) &&
           scatter(carrier, &images->value, count, shape_area(images->shape) * sizeof(float)) &&
           scatter(carrier, &images->target, count, shape_area(images->target_shape));
}

/* Lines up the step's images. Each draw then counts from the start of its rank's portion. */
static bool line_up(struct arena *arena, const struct images *from, struct dealt_step *dealt)
{
    size_t count = dealt->images.count;
    struct draw *draws = ARENA_NEW(arena, struct draw, count);
    struct image_room room = image_room_new(arena, from, count, false);
    if (arena->failed)
        return false;
    for (int rank = 1; rank < ranks_count(); rank++) {
        struct portion portion = ranks_portion(rank, count, 1);
        for (size_t i = portion.first; i < portion.first + portion.count; i++) {
            draws[i] = dealt->step.draws[i];
            image_room_take(&room, i, from, draws[i].image);
            draws[i].image = i - portion.first;
        }
    }
    dealt->step.draws = draws;
    dealt->images = room.images;
    return true;
}

bool distribute_deal(struct diag *diag, const struct step *step, const struct images *images,
                     int batch)
{
    if (ranks_count() == 1 || ranks_own())
        return true;
    struct arena arena = {0};
    struct dealt_step dealt = {.step = *step, .images.count = (size_t)batch};
    if (dealt.step.virtual_model && !dealt.step.virtual_model->count)
        dealt.step.virtual_model = NULL;
    bool ok = line_up(&arena, images, &dealt);
    if (ok) {
        distribute_order(ORDER_BATCH_RUN);
        ok = distribute_carry_step(diag, NULL, &dealt);
    }
    arena_free(&arena);
    return ok;
}

void distribute_add_gradient(const struct model *gradient)
{
    ranks_add_floats(gradient->values, gradient->count - gradient->head_count - gradient->channels);
    ranks_add_floats(gradient->weight, gradient->channels);
}
