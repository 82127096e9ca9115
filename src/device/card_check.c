/* A card's test at start-up: a small stack, forward and back, against the processor. A driver that
 * compiles the kernels wrongly, or a card that computes wrongly, is then never trusted. */
#include "device/card.h"

#include "base/numeric.h"
#include "optics/stack.h"

#include <string.h>

#define AGREEMENT 1e-4

enum { SAMPLES = 3, CELLS = 5 };

struct trial {
    struct arena arena;
    struct network network;
    struct medium medium;
    struct model model;
};

struct answer {
    size_t size; /* of a sample's values */
    float *values;
    struct model gradient;
};

/* Its hops have transforms of every radix. */
static bool trial_new(struct trial *trial)
{
    struct network *network = &trial->network;
    *trial = (struct trial){.network = {.source = {1, .wavelength = {1e-3}},
                                        .input = {{6e-3, 5e-3}, .threshold = -1},
                                        .layers.count = 2,
                                        .media = &trial->medium,
                                        .sensor = {{2, 2}, {8e-3, 8e-3}}}};
    if (!stack_lay(network, (struct layer){{30, 20}, .pitch = 6e-4}, (double[]){8e-3, 9e-3, 1e-2},
                   &trial->arena) ||
        !model_new(&trial->model, network_model_shape(network)))
        return false;
    struct random random = random_stream(1, "card check", 0);
    for (size_t i = 0; i < model_neurons(&trial->model); i++)
        trial->model.phase[i] = (float)(TWO_PI * random_uniform(&random));
    return true;
}

static void show(void *context, int sample, int worker, float complex *cells, struct unit *moved)
{
    (void)context;
    (void)worker;
    *moved = (struct unit){.errors.size[ERROR_LATERAL] = 3e-4,
                           .stream = random_stream(1, "card check", 1 + sample)};
    struct random random = moved->stream;
    for (int i = 0; i < CELLS * CELLS; i++)
        cells[i] = random_uniform(&random);
}

/* Left as they are, the values are the adjoint of half their power. */
static void keep(void *context, int sample, int worker, const float complex *cells, float *values)
{
    const struct answer *answer = context;
    (void)worker;
    (void)cells;
    memcpy(answer->values + sample * answer->size, values, answer->size * sizeof *values);
}

static bool ask(struct device *device, struct trial *trial, struct answer *answer)
{
    struct plan plan = {.network = &trial->network, .image = {CELLS, CELLS}};
    struct masks_view masks = {.model = &trial->model};
    struct batch_io io = {SAMPLES, answer, show, keep, NULL};
    struct simulator *simulator =
        simulator_open(device, &plan, (struct load){SAMPLES, .training = true}, NULL);
    if (!simulator)
        return false;
    const struct device_ops *ops = simulator_ops(simulator);
    answer->size = system_values(&simulator->system);
    answer->values = ARENA_NEW(&trial->arena, float, SAMPLES * answer->size);
    bool ok = answer->values && model_new(&answer->gradient, model_shape_of(&trial->model)) &&
              ops->set(simulator, masks, NULL) && ops->run(simulator, &io, RUN_GRADIENT) &&
              ops->pull(simulator, masks, &answer->gradient);
    simulator_close(simulator);
    return ok;
}

static void compare(struct gpu *gpu, const char *what, const float *own, const float *right,
                    size_t count)
{
    double apart = 0, size = 0;
    for (size_t i = 0; i < count; i++) {
        apart += square(own[i] - right[i]);
        size += square(right[i]);
    }
    if (!(sqrt(apart / size) <= AGREEMENT))
        gpu_fail(
            gpu,
            "it failed its self-check: its %s differ from the processor's by %.2g of their size",
            what, sqrt(apart / size));
}

bool card_check(struct device *device)
{
    struct gpu *gpu = card_gpu(device);
    struct device *processor = device_processor(device->pool);
    struct trial *trial = MEM_NEW(struct trial, 1);
    struct answer own = {0}, right = {0};
    bool ok = processor && trial && trial_new(trial) && gpu_ok(gpu) && ask(device, trial, &own) &&
              ask(processor, trial, &right);
    if (ok) {
        compare(gpu, "fields", own.values, right.values, SAMPLES * own.size);
        compare(gpu, "gradients", own.gradient.values, right.gradient.values, own.gradient.count);
    }
    model_free(&own.gradient);
    model_free(&right.gradient);
    if (trial) {
        model_free(&trial->model);
        arena_free(&trial->arena);
    }
    mem_free(trial);
    device_free(processor);
    return ok && gpu_ok(gpu);
}
