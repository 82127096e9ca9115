/* The hardening pass: training on, and selecting, under the errors of the tolerances. */
#include "passes/coarse.h"

bool pass_harden(const struct job *job, const struct model *from, struct model *out)
{
    struct course course = learning_begin(job, PASS_HARDEN);
    struct syllabus syllabus;
    lessons_for_hardening(&syllabus, learning_subject(job));
    if (!model_copy(out, from))
        return diag_no_memory(job->diag);
    const struct lesson *last = &syllabus.lessons[syllabus.count - 1];
    for (const struct lesson *lesson = syllabus.lessons; lesson < last; lesson++)
        if (!coarse_run(job, &course, lesson, out))
            return false;
    return learning_on_levels(job, &course, last, out) && learning_end(job, &course, out);
}
