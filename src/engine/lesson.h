/* One run of the optimiser: what a pass asks of the trainer. */
#ifndef ENGINE_LESSON_H
#define ENGINE_LESSON_H

#include "optics/layout.h"

struct lesson {
    const char *name; /* for progress, and the purpose of its random draws */
    uint64_t stage;   /* its place among the lessons of its pass */
    struct plan plan; /* the trainer chooses the view */
    double samples;
    int batch;
    int axes;         /* along which the gradient is whitened; 0 for none */
    double rate;      /* radians a step */
    double head_pace; /* multiplies the rate of a head */
    /* The share of the rates at which a linear schedule ends. Above 0 the lesson only prepares the
     * next, and hands on its last model and not its best. */
    double final_pace;
    double scale; /* before the softmax */
    enum sampling sampling;
    enum parameterization parameterization;
    bool on_levels;            /* the light meets the nearest levels */
    bool as_given;             /* it only scores, so no bound or sigmoid may move the masks */
    struct error_sizes errors; /* to train and select under */
    int units;                 /* validated under those errors */
    int reviews;               /* validations after the first */
    size_t validation_limit;
};

#endif
