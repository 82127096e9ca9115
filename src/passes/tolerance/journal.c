/* The journal of a tolerance analysis, and its checkpoints. */
#include "passes/tolerance/journal.h"

#include "base/numeric.h"

#include <string.h>

/* A checkpoint holds floats, and a double is the exact sum of three. */
enum { PARTS = 3 };
#define SECONDS_BETWEEN_SAVES 30

static bool make_room(struct journal *journal, size_t count)
{
    if (count <= journal->capacity)
        return true;
    size_t capacity = MAX(2 * count, 256);
    float *parts = mem_resize(journal->parts, capacity, PARTS * sizeof *parts);
    if (!parts)
        return diag_no_memory(journal->job->diag);
    journal->parts = parts;
    journal->capacity = capacity;
    return true;
}

bool journal_open(struct journal *journal, const struct job *job, uint64_t stamp)
{
    double now = diag_clock();
    *journal = (struct journal){.job = job, .stamp = stamp, .started = now, .saved = now};
    const struct checkpoint *resume = job->resume;
    if (!resume || resume->stage != stamp || resume->count < PARTS)
        return true;
    if (!make_room(journal, resume->count / PARTS))
        return false;
    journal->count = resume->count / PARTS;
    journal->started -= resume->so_far.seconds;
    memcpy(journal->parts, resume->state, journal->count * PARTS * sizeof *journal->parts);
    return true;
}

void journal_close(struct journal *journal)
{
    mem_free(journal->parts);
    *journal = (struct journal){0};
}

bool journal_recall(struct journal *journal, double *value)
{
    if (journal->at == journal->count)
        return false;
    const float *part = journal->parts + PARTS * journal->at++;
    *value = (double)part[2] + part[1] + part[0];
    return true;
}

bool journal_add(struct journal *journal, double value)
{
    if (!make_room(journal, journal->count + 1))
        return false;
    float *part = journal->parts + PARTS * journal->count;
    for (int i = 0; i < PARTS; i++) {
        part[i] = (float)value;
        value = isfinite(value) ? value - part[i] : 0;
    }
    journal->at = ++journal->count;
    return diag_clock() - journal->saved < SECONDS_BETWEEN_SAVES || journal_save(journal);
}

bool journal_settle(struct journal *journal, size_t *count, size_t most)
{
    double earlier = 0;
    if (!journal_recall(journal, &earlier))
        return journal_add(journal, (double)*count);
    *count = (size_t)fmax(1, fmin(earlier, (double)most));
    return true;
}

bool journal_save(struct journal *journal)
{
    const struct job *job = journal->job;
    journal->saved = diag_clock();
    struct checkpoint checkpoint = {.stage = journal->stamp,
                                    .step = journal->count,
                                    .count = PARTS * journal->count,
                                    .state = journal->parts,
                                    .so_far.seconds = journal->saved - journal->started};
    return !job->save || journal->count == 0 || job->save(job->save_context, &checkpoint);
}
