/* What the stages of a tolerance analysis share. A merit is an accuracy or a PSNR, and a loss is
 * how far a unit's merit lies below that of a perfect unit. */
#ifndef PASSES_TOLERANCE_STUDY_H
#define PASSES_TOLERANCE_STUDY_H

#include "passes/tolerance/journal.h"

struct entrant {
    size_t image;
    bool right;
    double lead;   /* how far the right class is from its best rival: 0 for a tie, to 1 */
    double chance; /* of being drawn */
};

/* The validation images that sweeps and the search draw from, as a perfect unit sees them. */
struct stock {
    struct images images;
    double merit;
    struct entrant *entrants; /* one for each image; NULL with task="image" */
};

struct study {
    const struct job *job;
    struct tolerance_result *result;
    struct arena arena;
    struct journal journal;
    struct build build;
    struct images test; /* of each trial */
    struct stock stock;
    double margin; /* the loss that a unit can bear and still count in the yield */
    double
        serious_loss; /* the loss by which errors are compared: the margin, unless it is slight */
    d2nnc_progress progress;
};

/* Seconds for one unit on so many images. */
double study_cost(const struct study *study, const struct images *images, size_t count);
/* The most images that one unit can be scored on in that time; but `least`, if there are so many.
 */
size_t study_affordable(const struct study *study, const struct images *images, double seconds,
                        size_t least);

/* Starts a stage of progress, and counts one unit in it. */
void study_begin(struct study *study, const char *task, double units);
void study_count(struct study *study);

/* `unit` is NULL for a perfect build. */
bool study_score(struct study *study, const struct build *build, const struct unit *unit,
                 const struct images *images, struct score_request request, double *merit);
/* Builds units on the test images. The same `purpose` gives the same draws. */
bool study_trials(struct study *study, const struct build *build, const struct error_sizes *errors,
                  const char *purpose, int trials, struct spread *spread);

/* The stages that follow the trials, each in about so many seconds. */
bool study_sweeps(struct study *study, double seconds);
bool study_budget(struct study *study, double seconds, int check_trials);

/* The size at which a sweep reaches `loss`, taking loss to grow as the square of size between and
 * beyond its points. A sweep that shows little loss gives four times its largest size. */
double sweep_size_at(const struct sweep *sweep, double loss);

#endif
