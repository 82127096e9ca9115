/* A layer with no thickness: u <- screen u + bias. */
#include "optics/plate.h"

static bool open_stage(struct stage *stage, struct arena *arena)
{
    struct plated *plated = stage->state;
    plated->plate.screen = field_new(arena, stage->element->in.shape);
    if (stage->plan->network->layers.bias)
        plated->plate.bias = field_new(arena, stage->element->in.shape);
    return plated_open(plated, stage, 1, arena);
}

static bool place(struct stage *stage, struct placing placing)
{
    plated_place(stage->state, stage, placing.unit);
    return true;
}

static struct element_cost cost(const struct stage *stage)
{
    return plated_cost(stage, 1.5);
}

const struct element_row thin_mask_row = {"thin mask",
                                          sizeof(struct plated),
                                          .open = open_stage,
                                          .place = place,
                                          .product = plated_product,
                                          .set = plated_set,
                                          .gradient = plated_gradient,
                                          .keeps_input = true,
                                          .cost = cost};
