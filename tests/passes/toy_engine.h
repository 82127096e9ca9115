/* An engine whose losses are known in closed form, linked in place of the real one to test the
 * method of the tolerance analysis. The images' leads are spread evenly over -0.03 to 0.97, and an
 * image is right while its lead exceeds the unit's damage: so accuracy is 97% less the damage. */
#ifndef TESTS_PASSES_TOY_ENGINE_H
#define TESTS_PASSES_TOY_ENGINE_H

#include "passes/passes.h"

enum { TOY_LAYERS = 3, TOY_TEST = 2000, TOY_VALIDATION = 2000 };

struct engine {
    /* An error e adds |e / scale|^power to the damage. Placement errors do so in each layer, with
     * weights of 1/6, 2/6 and 3/6. An error with no scale does no harm. */
    double scale[ERROR_COUNT], power;
    double thick_damage; /* that only the thick model sees */
    /* On axes, the damage is so much less, and is off by up to this over their number: */
    double axes_share, axes_scatter;
    double seconds_per_image; /* until 700 images, after which more are free */
    double spent;             /* seconds, by engine_score_cost */
    long calls, thick_calls;
    long stop_after; /* calls, or 0 */
    struct diag *diag;
};

struct toy {
    struct engine engine;
    struct design design;
    struct detector detectors[2];
    struct medium medium;
    struct network network;
    struct dataset data;
    struct results results;
    struct model model, fragile; /* the second takes twice the damage */
    struct checkpoint saved;
    struct job job;
};

/* Lateral and axial errors of 0.1 mm, which cost 1/3 and 1/12 of a point on average. */
struct toy *toy_new(enum task task);
/* Gives its images so many cells that axes would save time. */
void toy_enlarge_images(struct toy *toy);
void toy_free(struct toy *toy);

double toy_damage(const struct engine *engine, const struct unit *unit);

#endif
