/* The combinations of a sweep, and what each one scored. */
#ifndef IR_GRID_H
#define IR_GRID_H

#include "base/diag.h"
#include "base/mem.h"
#include "ir/readout.h"

enum { MAX_VARIATIONS = 8, MAX_COMBINATIONS = 1000 };

struct variation {
    const char *key; /* "layers.count" */
    int count;
    const char **values;
};

/* All of the validation set. */
struct outcome {
    const char *folder; /* within the sweep's own */
    double merit, delivered;
    double yield; /* NAN without tolerances */
};

/* Combinations count with the first variation changing fastest. A zeroed grid is empty. */
struct grid {
    struct arena arena; /* owns every pointer below */
    int variation_count;
    struct variation variations[MAX_VARIATIONS];
    int count, finished;
    struct outcome *outcomes; /* [count] */
    bool hardened;            /* some merit is a mean under errors */
    enum task task;
};

/* Each text is "key=value,value,...", or has ";" between values that hold commas. Names each
 * outcome's folder. Free the grid's arena even on failure. */
bool grid_read(struct grid *grid, const char *const *texts, int count, struct diag *diag);
const char *grid_value(const struct grid *grid, int combination, int variation);

#endif
