/* A one-layer lithography stack with given levels, made without a design file or any training. */
#ifndef TESTS_EXPORT_LITHO_FIXTURE_H
#define TESTS_EXPORT_LITHO_FIXTURE_H

#include "export/emitter.h"

struct fixture {
    struct design design;
    struct medium medium;
    struct model model;
};

/* Binary, etched, both formats, 8 um pixels in 1 mm of fused silica at 632.8 nm. */
struct fixture fixture_silica(int columns, int rows);
/* Describes the medium, and gives the layer seeded random levels. */
bool fixture_start(struct fixture *fixture, struct diag *diag);
struct stack fixture_stack(const struct fixture *fixture);
/* Writes the layer's files, and its object of the manifest as layer.json. */
bool fixture_write(const struct fixture *fixture, const char *directory, struct diag *diag);
void fixture_free(struct fixture *fixture);

#endif
