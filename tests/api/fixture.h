/* What the tests of the library share: the tiny design, and comparing output folders. */
#ifndef TESTS_API_FIXTURE_H
#define TESTS_API_FIXTURE_H

#include "tests/support/support.h"

#include <d2nnc/d2nnc.h>

#define FIXTURE SOURCEDIR "/tests/store/format1"
#define DESIGN FIXTURE "/design.xml"

/* One thread, and diagnostics sent to test_messages(). */
d2nnc_options fixture_options(void);
/* The scratch folder of an attempt. */
const char *fixture_folder(long attempt);
/* Compiles the design there, which must succeed. */
const char *fixture_compile(const char *folder);

/* Each plate and manifest that `folder` has is that of `reference`. With `all`, it has them all. */
void assert_same_plates(const char *reference, const char *folder, bool all);

/* The step between points of failure that tries about `attempts` of `count`; or, for a closer
 * search, the number in $D2NNC_FAULT_STRIDE. */
long fixture_stride(long count, long attempts);

#endif
