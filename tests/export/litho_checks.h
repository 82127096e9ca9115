/* Steps and assertions that the tests of lithography share. */
#ifndef TESTS_EXPORT_LITHO_CHECKS_H
#define TESTS_EXPORT_LITHO_CHECKS_H

#include "tests/export/litho_fixture.h"
#include "tests/support/support.h"

#define LINEAR_CURVE "0,0\n255,2.55\n"

/* A layer of 13 x 7 neurons, made through the contrast curve with this text. */
struct fixture greyscale(const char *curve);
void start(struct fixture *fixture);
/* Files go in the scratch folder "out", and are read from there. */
void start_and_write(struct fixture *fixture);
bool read_back(const struct fixture *fixture, int samples, struct surface *surface);

void assert_refused(struct fixture fixture, const char *message);
void assert_reads_back(const struct fixture *fixture, int samples);

void add_curve_tests(TCase *tests);

#endif
