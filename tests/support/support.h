/* What every C test shares: main(), a scratch folder, and captured diagnostics. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include "base/diag.h"

#include <check.h>

/* Each test program defines this, adding its tests with tcase_add_test. */
void add_tests(TCase *tests);

/* The path of `name` in a folder that is the running test's own. Valid until the test ends. */
const char *scratch(const char *name);
/* Writes a file there, and gives its path. */
const char *scratch_file(const char *name, const void *bytes, size_t count);
const char *scratch_text(const char *name, const char *text);
/* Says that the running test skips, and why; it should then return. .ci/run counts it as skipped.
 */
void skip(const char *why);
/* The path of `name` in the folder of outside data, or NULL, after saying that the test skips. */
const char *outside(const char *name);

/* Under the sanitizers the default kernels are not instrumented. This takes those that are. */
void use_checked_kernels(void);

/* Makes a locale with decimal commas and takes it up; or is false, after saying that the test
 * skips. */
bool use_decimal_commas(void);

/* The running test's diag, and all that it was told, as "FILE:LINE: error: TEXT [HINT]" lines. */
struct diag *test_diag(void);
const char *test_messages(void);
void assert_message(const char *part);

#endif
