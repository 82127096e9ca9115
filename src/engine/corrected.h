/* Scoring by a model that is too slow for every image. The optics are linear, so only the images'
 * leading axes go through the fine model, and the rest through a rough one:
 *
 *     readings = rough(image) + fine(its part on the axes) - rough(its part on the axes).
 *
 * What is missed is the models' difference, for the little light that the axes do not hold. */
#ifndef ENGINE_CORRECTED_H
#define ENGINE_CORRECTED_H

#include "engine/engine.h"

enum { MOST_CORRECTED_SETS = 2 };

struct corrected_set {
    struct images images;
    struct score_request request; /* with no efficiency */
    float *rough_readings;        /* like the request's; or NULL */
    struct figures figures, rough;
};

/* For perfect builds. With no axes in `basis`, whole images go through the fine one. If that does
 * not converge, `*converged` is false and each set has only its rough figures. False on error or
 * interrupt. */
bool engine_score_corrected(struct engine *engine, struct build rough, struct build fine,
                            struct basis basis, struct corrected_set *sets, int count,
                            bool *converged);

#endif
