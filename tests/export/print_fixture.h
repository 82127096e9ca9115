/* A small printed design that tests change, write and read back. */
#ifndef TESTS_EXPORT_PRINT_FIXTURE_H
#define TESTS_EXPORT_PRINT_FIXTURE_H

#include "export/emitter.h"
#include "tests/support/support.h"

/* Two plates of 24 x 20 pixels of 1 mm in a 4 mm frame, for 0.75 mm light. One turn is 1 mm: 20
 * layers of 0.05 mm, above a base of 0.5 mm. The planes are at z = 20, 35 and 60 mm. */
struct fixture {
    struct design design;
    struct layer layer; /* of which, with the gaps, the design's train is made */
    double gaps[3];
    struct detector detectors[3];
    struct medium medium;
    struct model model;
    struct stack stack;
};

/* Each test has one fixture, which lasts until the next call or the test's end. */
struct fixture *fixture_new(void);
void fixture_free(void);

/* A neuron's level, before it is wrapped to the levels that there are. */
typedef unsigned level_pattern(int layer, int column, int row);
level_pattern random_levels, checkerboard;

/* Makes the design's train. fixture_describe does that too. */
void fixture_arrange(struct fixture *fixture);
bool fixture_describe(struct fixture *fixture);
/* Describes the design, and sets its levels. */
void fixture_quantize(struct fixture *fixture, level_pattern *pattern);
/* Writes the plates to the scratch folder "out", and the manifest's layers to `manifest`, if it is
 * not NULL. */
bool fixture_write_files(const struct fixture *fixture, struct strbuf *manifest);
/* Both of those, which must succeed. */
void fixture_write(struct fixture *fixture, level_pattern *pattern);
bool fixture_read(const struct fixture *fixture, int layer, int samples, struct surface *surface);
/* A neuron's height above the base, in metres. */
double fixture_height(const struct fixture *fixture, int layer, int column, int row);
/* Every sample that is read must be within `slack` metres of its neuron's height. */
void assert_reads_back(const struct fixture *fixture, int layer, int samples, double slack);
/* Reading the first layer must fail as bad input, with this in the message. */
void assert_unreadable(const struct fixture *fixture, const char *message);

/* A whole file, with a NUL after it. Valid until fixture_free. */
char *file_bytes(const char *path, size_t *count);
void assert_holds(const char *text, const char *part);

void add_rule_tests(TCase *tests);
void add_file_tests(TCase *tests);
void add_kit_tests(TCase *tests);
void add_slicer_tests(TCase *tests);

#endif
