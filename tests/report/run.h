/* A made-up run, with every pass done, for the report to show. */
#ifndef TESTS_REPORT_RUN_H
#define TESTS_REPORT_RUN_H

#include "report/report.h"

struct run_shape {
    enum process process;
    enum task task;
    enum modulation modulation;
    enum readout readout;
    int classes, layers, channels; /* several channels have a stack each */
    struct shape pixels;
    enum head_type head; /* behind a sensor of 10 x 10 cells */
    /* A train in place of the stack. Its layers are the first `layers` of `own`. */
    int part_count;
    const struct component *parts;
    const struct layer *own;
};

struct run {
    struct design design;
    struct medium media[MAX_CHANNELS];
    struct dataset data;
    struct model model;
    struct results results;
    struct report report;
};

/* Each class has 20 test images, of which the first is taken for the next class. */
struct run *run_new(struct run_shape shape);
void run_free(struct run *run);

#endif
