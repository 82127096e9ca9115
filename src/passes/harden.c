/* The hardening pass: training on, and selecting, under the errors of the tolerances. */
#include "passes/learning.h"

bool pass_harden(const struct job *job, const struct model *from, struct model *out)
{
    struct course course = learning_begin(job, PASS_HARDEN);
    struct lesson lesson = lesson_for_hardening(learning_subject(job));
    if (!model_copy(out, from))
        return diag_no_memory(job->diag);
    return learning_on_levels(job, &course, &lesson, out) && learning_end(job, &course, out);
}
