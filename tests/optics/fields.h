/* Fields for the tests of optics. Everything lives until the test ends. */
#ifndef TESTS_FIELDS_H
#define TESTS_FIELDS_H

#include "optics/response.h"
#include "optics/workspace.h"

#include <stdint.h>

struct arena *fields_arena(void);
struct lanes *fields_random(struct shape shape, uint64_t seed);
struct lanes *fields_copy(const struct lanes *field, struct shape shape);
double complex fields_at(const struct lanes *field, struct shape shape, int column, int row);
/* The sum of conj(a) b. */
double complex fields_inner(const struct lanes *a, const struct lanes *b, struct shape shape);
/* |a - b| / |b| */
double fields_distance(const struct lanes *a, const struct lanes *b, struct shape shape);

/* Space for any hop between fields of up to this shape. */
struct workspace fields_space(struct shape shape);
/* Free it with hop_free. */
struct hop *fields_hop(const struct crossing *crossing);
struct lanes *fields_cross(const struct crossing *crossing, const struct lanes *field);

#endif
