/* Choosing phase constants by trying them, with each neuron weighted by the light on it. */
#include "passes/constants.h"

#include "base/numeric.h"
#include "engine/optimiser.h"
#include "optics/mask.h"
#include "optics/planner.h"

/* Radians: what writing a mask to a file and reading it back may add. */
#define ON_LEVEL 1e-3

/* A prime count of trials, so that they fall differently between any number of levels. */
enum { TRIALS = 37, BINS = 1024, LIGHTING_IMAGES = 8, MOST_NEURONS = 1 << 16 };

struct layer_view {
    struct shape shape;
    const float *phase, *light;
    double cliff_cost; /* against the squared radians of rounding */
    float delay[BINS], rounding[BINS];
};

static void tabulate(struct layer_view *view, const struct network *network, int stack, int layer)
{
    const struct medium *medium = &network->media[stack];
    view->cliff_cost = layout_is_tall(network, stack) ? 2 : medium->height ? 0.01 : 0;
    /* A blurred step spoils a strip of each neuron beside it. */
    view->cliff_cost += fmin(network->blur / network->layers.list[layer].pitch, 1);
    for (int bin = 0; bin < BINS; bin++) {
        double phase = (bin + 0.5) * TWO_PI / BINS;
        view->delay[bin] = (float)medium->delay[medium_nearest(medium, phase)];
        view->rounding[bin] = (float)square(remainder(phase - view->delay[bin], TWO_PI));
    }
}

static int bin_of(double phase)
{
    return MIN((int)(wrap_phase(phase) * (BINS / TWO_PI)), BINS - 1);
}

static double harm(const struct layer_view *view, double constant)
{
    size_t columns = view->shape.columns, stride = 1 + shape_area(view->shape) / MOST_NEURONS;
    double sum = 0;
    for (size_t row = 0; row < (size_t)view->shape.rows; row += stride) {
        for (size_t i = row * columns; i < (row + 1) * columns; i++) {
            int bin = bin_of(view->phase[i] + constant);
            size_t right = i + 1 < (row + 1) * columns ? i + 1 : i, above = row ? i - columns : i;
            double steps =
                square(view->delay[bin] - view->delay[bin_of(view->phase[right] + constant)]) +
                square(view->delay[bin] - view->delay[bin_of(view->phase[above] + constant)]);
            sum += view->light[i] * (view->rounding[bin] + view->cliff_cost * steps / square(M_PI));
        }
    }
    return sum;
}

static void choose(const struct layer_view *view, float *phase)
{
    double best = 0, least = harm(view, 0);
    for (int trial = 1; trial < TRIALS; trial++) {
        double constant = trial * TWO_PI / TRIALS, cost = harm(view, constant);
        if (cost < least) {
            least = cost;
            best = constant;
        }
    }
    for (size_t i = 0; i < shape_area(view->shape); i++)
        phase[i] += (float)best;
}

/* Unmodulated light, a panel's amplitude and a second wavelength all see the constant. */
static bool is_free(const struct design *design, const struct medium *medium)
{
    return medium->levels && medium->leak == 0 && !medium->amplitude &&
           design->source.channel_count == design_stacks(design);
}

/* Masks that were made for this very medium have their constants already. */
static bool is_on_levels(const struct model *model, const struct medium *media)
{
    for (size_t i = 0; i < model_neurons(model); i++) {
        const struct medium *medium = &media[i / model_offset(model, 1, 0)];
        if (fabs(remainder(model->phase[i] - medium->delay[medium_nearest(medium, model->phase[i])],
                           TWO_PI)) > ON_LEVEL)
            return false;
    }
    return true;
}

/* Another program's masks, which nothing is to tune, are only rounded. */
static bool is_only_rounded(const struct job *job)
{
    return (job->imported || job->given) && job->design->train.epochs == 0 &&
           job->design->quantize_epochs == 0;
}

bool constants_choose(const struct job *job, struct model *model)
{
    if (!model->phase || !model->layers || !is_free(job->design, job->network->media) ||
        is_only_rounded(job) || is_on_levels(model, job->network->media))
        return true;
    size_t area = layers_neurons(&job->network->layers) / (size_t)model->layers;
    struct images images =
        images_slice(&job->data->train, 0, area > 16 * (size_t)MOST_NEURONS ? 2 : LIGHTING_IMAGES);
    struct arena arena = {0};
    struct trace traces[LIGHTING_IMAGES];
    bool ok = engine_trace(job->engine, &(struct build){.model = model}, &images, &arena, traces);
    for (int layer = 0; ok && layer < model->layers; layer++) {
        const struct layer *own = &job->network->layers.list[layer];
        float *light = traces[0].planes[layer].share;
        /* Light that goes round a layer sees its constant. */
        if (own->fixed || own->surround == SURROUND_OPEN)
            continue;
        for (size_t image = 1; image < images.count; image++)
            for (size_t i = 0; i < shape_area(own->pixels); i++)
                light[i] += traces[image].planes[layer].share[i];
        for (int stack = 0; stack < model->stacks; stack++) {
            float *phase = model->phase + model_offset(model, stack, layer);
            struct layer_view view = {own->pixels, phase, .light = light};
            tabulate(&view, job->network, stack, layer);
            choose(&view, phase);
        }
    }
    arena_free(&arena);
    return ok;
}
