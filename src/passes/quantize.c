/* The quantizing pass: on to the levels of the process, and fine-tuning through the rounding. */
#include "passes/constants.h"
#include "passes/learning.h"

/* Levels that cost this much of the validation accuracy call for a longer fine-tune. */
#define SERIOUS_LOSS 0.05

/* The test merit of plain rounding, for the report. It chooses nothing. */
static bool test_rounding(const struct job *job, const struct model *model, double *merit)
{
    struct model rounded;
    if (!model_copy(&rounded, model) || !model_add_levels(&rounded)) {
        model_free(&rounded);
        return diag_no_memory(job->diag);
    }
    model_round(&rounded, job->network->media);
    struct figures figures;
    bool ok = pass_test(job, &rounded, &figures);
    if (ok)
        *merit = figures_merit(&figures);
    model_free(&rounded);
    return ok;
}

static bool needs_recovery(const struct job *job, const struct fit *recovery)
{
    const struct pass_result *pass = job->results->pass;
    if (job->resume && job->resume->stage >= recovery->stage)
        return true;
    if (job->design->quantize_epochs >= 0 || !design_task(job->design)->has_classes ||
        !(pass[PASS_TRAIN].validation - pass[PASS_QUANTIZE].validation > SERIOUS_LOSS))
        return false;
    diag_note(job->diag, "the levels cost %.1f points on validation: fine-tuning for longer",
              100 * (pass[PASS_TRAIN].validation - pass[PASS_QUANTIZE].validation));
    return true;
}

bool pass_quantize(const struct job *job, const struct model *from, struct model *out)
{
    struct training training = learning_begin(job, PASS_QUANTIZE);
    struct fit fit = fit_for_quantizing(learning_subject(job));
    struct fit recovery = fit_for_recovering(learning_subject(job));
    if (!model_copy(out, from))
        return diag_no_memory(job->diag);
    if (!job->resume &&
        (!constants_choose(job, out) || !test_rounding(job, out, &training.result->rounded)))
        return false;
    if (!trainer_run(&training, &fit, out) ||
        (needs_recovery(job, &recovery) && !trainer_run(&training, &recovery, out)))
        return false;
    fit.stage = recovery.stage; /* refining follows both */
    return learning_refine(job, &training, &fit, out) && learning_end(job, &training, out);
}
