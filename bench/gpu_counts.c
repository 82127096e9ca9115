/* Takes training steps of a design on a card, and prints as JSON what one of them asks of the card,
 * with the windows of the design's hops.
 *
 *     gpu_counts COMPUTE DESIGN [SETTING]... */
#include "base/numeric.h"
#include "device/card.h"
#include "engine/optimiser.h"
#include "engine/stepper.h"
#include "passes/schedule.h"
#include "pipeline/load.h"

#include <stdio.h>
#include <stdlib.h>

static void print_error(void *user, const d2nnc_diagnostic *diagnostic)
{
    (void)user;
    if (diagnostic->severity == D2NNC_ERROR)
        fprintf(stderr, "gpu_counts: %s\n", diagnostic->message);
}

static void need(bool ok, const char *what)
{
    if (ok)
        return;
    fprintf(stderr, "gpu_counts: cannot %s\n", what);
    exit(EXIT_FAILURE);
}

static void print_hops(const struct layout *layout)
{
    const char *comma = "";
    for (const struct element *own = layout->elements; own < layout->elements + layout->count;
         own++) {
        if (own->kind != ELEMENT_DIFFRACTION)
            continue;
        printf("%s[[%d, %d], [%d, %d]]", comma, own->in.shape.columns, own->in.shape.rows,
               own->out.shape.columns, own->out.shape.rows);
        comma = ", ";
    }
}

static void count_step(struct project *project, const struct fit *fit, const struct model *model)
{
    struct stepper stepper;
    struct draw *draws = ARENA_NEW(&project->arena, struct draw, fit->batch);
    need(draws && stepper_new(&stepper, project->engine, fit, &project->data.train, model) &&
             stepper.card,
         "keep the steps on the card");
    for (int i = 0; i < fit->batch; i++)
        draws[i] = (struct draw){i % project->data.train.count, 1, i};
    struct gpu_counts *counts = gpu_counts(card_gpu(project->engine->device));
    *counts = (struct gpu_counts){0};
    need(stepper.ops->take(&stepper, &(struct steps){0, 1, draws, .pace = {1}},
                           &(struct outcome){0}),
         "take a step");
    printf("{\"batch\": %d, \"launches\": %.0f, \"bus\": %.0f, \"own\": %.0f, \"shared\": %.0f, "
           "\"hops\": [",
           fit->batch, counts->launches, counts->sent + counts->fetched, counts->own_bytes,
           counts->shared_bytes);
    print_hops(&batch_parts(stepper.batch).simulator->system.layout);
    puts("]}");
    stepper_free(&stepper);
}

int main(int argc, char **argv)
{
    static struct schedule schedule;
    static struct project project;
    struct diag diag = {.callbacks.diagnostic = print_error};
    struct request request = {.settings = (const char *const *)argv + 3, .setting_count = argc - 3};
    struct model model;
    need(argc >= 3 && compute_read(argv[1], &request.compute), "read COMPUTE DESIGN [SETTING]...");
    project = (struct project){.request = &request, .diag = &diag};
    need(project_load(&project, argv[2]) && project_start_engine(&project) &&
             model_new(&model, model_shape_for(&project.design)),
         "start");
    optimiser_flatten(&project.network, &model);
    schedule_for_training(&schedule,
                          (struct subject){&project.design, &project.network, &project.data}, true);
    count_step(&project, &schedule.fits[schedule.count - 1], &model);
    model_free(&model);
    project_free(&project);
    diag_free(&diag);
    return EXIT_SUCCESS;
}
