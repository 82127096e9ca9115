/* Readings as quadratic forms. An object that is a weighted sum of a few fields gives each reading
 * the power w' G w, where G holds the overlaps of those fields on that detector. So once the few
 * have been through the optics, any number of objects cost a small matrix product each. */
#ifndef ENGINE_FORMS_H
#define ENGINE_FORMS_H

#include "base/pool.h"
#include "optics/system.h"

/* Objects are taken in blocks of this many. */
enum { FORMS_BLOCK = 128 };

struct forms {
    const struct system *system;
    struct pool *pool;
    int fields, count; /* and the forms: [channel][reading] */
    float *matrices;   /* [form][field][field] */
    /* The taps of each reading, from first[reading] up to first[reading + 1]: */
    size_t *first, most_taps;
    struct tap *taps;
    float *gathered; /* [worker][2][field][tap][re, im] */
};

/* False when memory runs out. The system's detection must stay as it is. */
bool forms_new(struct forms *forms, const struct system *system, int fields, struct pool *pool,
               struct arena *arena);
/* From the fields' values, [field][channel][re, im][point]. */
void forms_set(const struct forms *forms, const float *values);
/* The floats of `matrices`, and of the scratch that a block of objects needs. */
size_t forms_size(const struct forms *forms);
size_t forms_scratch(const struct forms *forms);
/* From [object][field] weights to [object][form] powers. */
void forms_read(const struct forms *forms, const float *weights, int objects, float *power,
                float *scratch);
/* Adds the slope by the matrices, given that by the powers. */
void forms_read_adjoint(const struct forms *forms, const float *weights, int objects,
                        const float *by_power, float *by_matrices, float *scratch);
/* From that slope to the adjoint of the values. */
void forms_set_adjoint(const struct forms *forms, const float *values, const float *by_matrices,
                       float *by_values);

#endif
