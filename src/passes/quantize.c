/* The quantizing pass: on to the levels of the process, and fine-tuning through the rounding. */
#include "passes/constants.h"
#include "passes/learning.h"

/* The test merit of plain rounding, for the report. It chooses nothing. */
static bool test_rounding(const struct job *job, const struct model *model, double *merit)
{
    struct model rounded;
    if (!model_copy(&rounded, model) || !model_add_levels(&rounded)) {
        model_free(&rounded);
        return diag_no_memory(job->diag);
    }
    model_round(&rounded, job->media);
    struct figures figures;
    bool ok = pass_test(job, &rounded, &figures);
    if (ok)
        *merit = figures_merit(&figures);
    model_free(&rounded);
    return ok;
}

bool pass_quantize(const struct job *job, const struct model *from, struct model *out)
{
    struct course course = learning_begin(job, PASS_QUANTIZE);
    struct lesson lesson = lesson_for_quantizing(learning_subject(job));
    if (!model_copy(out, from))
        return diag_no_memory(job->diag);
    if (!job->resume &&
        (!constants_choose(job, out) || !test_rounding(job, out, &course.result->rounded)))
        return false;
    return learning_on_levels(job, &course, &lesson, out) && learning_end(job, &course, out);
}
