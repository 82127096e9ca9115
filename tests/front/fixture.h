/* Reads designs as a compile does, with a data set that has only an outline. */
#ifndef TESTS_FRONT_FIXTURE_H
#define TESTS_FRONT_FIXTURE_H

#include "front/front.h"
#include "tests/support/support.h"

/* Line 1 of a design is <design>, and each of these takes a line. */
#define SOURCE "<source frequency='0.4 THz'/>\n"
#define DATA "<data dataset='mnist'/>\n"
#define LAYERS "<layers count='5' pixels='200' pitch='0.4 mm' spacing='30 mm'/>\n"
#define LEAST SOURCE DATA LAYERS
#define PRINT "<print material='veroblackplus' printer='objet30'/>\n"
#define STENCIL "<input threshold='0.5'/>\n"

/* Writes `body` in <design>, and gives the file's path. */
const char *design_file(const char *body);
/* front_read, then front_finish for so many classes of 28 x 28 pictures. `settings` has ';' between
 * its settings, and may be NULL. Free the design even on failure. */
bool load_file(const char *path, const char *settings, int classes, struct design *design);
/* The same for `body`, with ten classes. It must load. */
struct design load(const char *body, const char *settings);
/* The design must be refused as bad input, with `message` among what is said. */
void assert_refused(const char *body, const char *settings, const char *message);
/* Compares every field that is not a place, and numbers to the last bit. */
void assert_same_design(const struct design *a, const struct design *b);
/* The same for the components, the layers and the planes. */
void assert_same_train(const struct design *a, const struct design *b);

#endif
