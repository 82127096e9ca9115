/* How each pass trains: the design's settings, and the compiler's choices where it is silent. */
#ifndef PASSES_LESSONS_H
#define PASSES_LESSONS_H

#include "engine/trainer.h"

enum { MAX_LESSONS = 3 };

/* The lessons of a pass, in order. They point into this, so it cannot be moved. */
struct syllabus {
    int count;
    struct lesson lessons[MAX_LESSONS];
    struct design coarse, headless; /* variants of the design, which own nothing */
};

struct subject {
    const struct design *design;
    const struct medium *media;
    const struct dataset *data;
};

/* `fresh` is false when training starts from another model. */
void lessons_for_training(struct syllabus *syllabus, struct subject subject, bool fresh);
struct lesson lesson_for_quantizing(struct subject subject);
/* To follow it, where the levels have cost much of the accuracy. */
struct lesson lesson_for_recovering(struct subject subject);
void lessons_for_hardening(struct syllabus *syllabus, struct subject subject);
/* A short fine-tune to follow `last`, as finely sampled as verification, and through the slices of
 * tall relief. */
struct lesson lesson_for_refining(const struct lesson *last);

/* The plan by which files are verified, and the test images that its time allows. */
struct plan lessons_verify_plan(struct subject subject);
size_t lessons_verify_count(struct subject subject);
/* The most of `available` images that `seconds` of one core can score, and at least `least`. */
size_t lessons_affordable(const struct plan *plan, size_t available, double seconds, size_t least);

#endif
