/* What a compile will take. */
#include "base/numeric.h"
#include "base/pool.h"
#include "engine/cost.h"
#include "ir/head.h"
#include "passes/fidelity.h"
#include "passes/learning.h"

/* The program and its libraries, with a thread's share of CBLAS. */
#define PROGRAM_BYTES 1.3e7
/* What the allocator and huge pages add to working space, when memory is not short. */
#define SLACK 1.22
/* That show whether hardening gained, as a rule. */
#define COMPARED_UNITS 16
#define EMIT_SECONDS_PER_NEURON 1e-6

static double training_seconds(struct subject subject, bool hardening)
{
    struct syllabus syllabus;
    if (hardening)
        lessons_for_hardening(&syllabus, subject);
    else
        lessons_for_training(&syllabus, subject, true);
    double seconds = learning_end_cost(subject);
    for (const struct lesson *lesson = syllabus.lessons; lesson < syllabus.lessons + syllabus.count;
         lesson++)
        seconds += trainer_cost(lesson, subject.data) +
                   (lesson->on_levels ? learning_refine_cost(subject, lesson) : 0);
    return seconds;
}

static double verifying_seconds(struct subject subject)
{
    struct plan plan = lessons_verify_plan(subject);
    double count = (double)lessons_verify_count(subject), seconds = cost_scoring(&plan, count);
    if (!plan.thick)
        return seconds;
    plan.thick = false;
    return seconds + cost_scoring(&plan, count);
}

/* Of one core, for one unit on so many images. */
static double unit_seconds(struct subject subject, size_t images)
{
    struct plan plan = fidelity_first_choice(subject.design, subject.media, subject.data);
    return cost_unit(&plan, (double)images);
}

static double tolerance_seconds(struct subject subject, int threads)
{
    double each = unit_seconds(subject, subject.data->test.count);
    return each * pass_tolerance_units(subject.design, each / threads);
}

static double scoring_bytes(const struct plan *plan, int threads, double images, double limit)
{
    double cells = (double)shape_area(plan->image);
    bool matrix = limit > 0 && cost_by_matrix(plan, cells, images) < images * cost_forward(plan);
    return cost_bytes(plan, cost_staffing(plan, threads, threads, false, false, limit)) +
           (matrix ? cost_matrix_bytes(plan, cells) + 2e6 * threads : 0);
}

static double set_bytes(const struct images *images)
{
    return (double)images->count *
           (double)(shape_area(images->shape) +
                    (images->target ? shape_area(images->target_shape) : 0));
}

/* The peak, with all the memory that is wanted or with a `limit` of none. */
static double peak_bytes(struct subject subject, int threads, double limit)
{
    const struct design *design = subject.design;
    const struct dataset *data = subject.data;
    struct lesson lesson = lesson_for_quantizing(subject);
    struct plan verify = lessons_verify_plan(subject);
    struct head_plan head;
    head_plan(design, &head);
    double neurons = (double)design_stacks(design) * design->layers.count *
                     (double)shape_area(design->layers.pixels);
    double model = sizeof(float) * (neurons + (double)design->head.values);
    struct staffing staffing = cost_staffing(&lesson.plan, threads, lesson.batch, true,
                                             design->head.type != HEAD_NONE, limit);
    /* Whitening keeps an output field for each axis. */
    double whitening = (double)(field_size(layout_of(&lesson.plan).window) * sizeof(struct lanes)) *
                       design->source.channel_count * lesson.axes * staffing.shards;
    /* A review shares its hops with training. */
    double training = cost_bytes(&lesson.plan, staffing) + whitening +
                      head.training_bytes * lesson.batch +
                      scoring_bytes(&lesson.plan, threads, (double)data->validation.count, limit) -
                      cost_hop_bytes(&lesson.plan);
    double surfaces = neurons * square(verify.samples) * (subject.media->height ? 4 : 8);
    double verifying =
        surfaces + scoring_bytes(&verify, threads, (double)lessons_verify_count(subject), limit);
    return PROGRAM_BYTES + set_bytes(&data->train) + set_bytes(&data->validation) +
           set_bytes(&data->test) + 3 * model + (limit > 0 ? SLACK : 1) * fmax(training, verifying);
}

struct estimate passes_estimate(const struct design *design, const struct medium *media,
                                const struct dataset *data, int threads)
{
    struct subject subject = {design, media, data};
    struct lesson quantizing = lesson_for_quantizing(subject);
    threads = pool_threads_for(threads);
    struct estimate estimate = {.bytes = peak_bytes(subject, threads, INFINITY),
                                .least_bytes = peak_bytes(subject, threads, 0)};
    estimate.seconds[PASS_TRAIN] = training_seconds(subject, false);
    if (media->levels)
        estimate.seconds[PASS_QUANTIZE] = trainer_cost(&quantizing, subject.data) +
                                          learning_refine_cost(subject, &quantizing) +
                                          2 * learning_end_cost(subject);
    if (design_hardens(design) && design->harden_epochs != 0)
        estimate.seconds[PASS_HARDEN] =
            training_seconds(subject, true) +
            COMPARED_UNITS * unit_seconds(subject, dataset_held_out(data)->count);
    estimate.seconds[PASS_VERIFY] = verifying_seconds(subject);
    if (design->tolerances.present)
        estimate.seconds[PASS_TOLERANCE] = tolerance_seconds(subject, threads);
    for (int pass = 0; pass < PASS_COUNT; pass++)
        estimate.seconds[pass] /= threads;
    estimate.seconds[PASS_EMIT] = EMIT_SECONDS_PER_NEURON * design_stacks(design) *
                                  design->layers.count * (double)shape_area(design->layers.pixels);
    return estimate;
}
