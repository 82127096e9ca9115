/* Every number that the analysis has measured or planned, in order. Its steps depend on these
 * alone, so a run resumes by taking the same steps and reading the numbers back. */
#ifndef PASSES_TOLERANCE_JOURNAL_H
#define PASSES_TOLERANCE_JOURNAL_H

#include "passes/passes.h"

struct journal {
    const struct job *job;
    uint64_t stamp;
    size_t at, count, capacity;
    float *parts;
    double started, saved; /* on diag_clock; `started` allows for the runs before this one */
};

/* Takes up job->resume if it was saved under the same `stamp`. */
bool journal_open(struct journal *journal, const struct job *job, uint64_t stamp);
void journal_close(struct journal *journal);

/* The next number, if an earlier run got this far. */
bool journal_recall(struct journal *journal, double *value);
/* Adds a number, and saves a checkpoint when one is due. */
bool journal_add(struct journal *journal, double value);
/* Keeps a planned count, from 1 to `most`, or replaces it with the earlier run's: a plan depends on
 * the number of threads, which may have changed. */
bool journal_settle(struct journal *journal, size_t *count, size_t most);
bool journal_save(struct journal *journal);

#endif
