/* Other people's programs, as judges of our files. */
#ifndef TESTS_EXPORT_PROGRAMS_H
#define TESTS_EXPORT_PROGRAMS_H

#include "base/strbuf.h"
#include "tests/support/support.h"

/* Debian's own, which has Debian's modules. */
#define PYTHON "/usr/bin/python3"

/* Whether a shell command succeeds. If it does not, says that the test skips for want of `what`. */
bool program_works(const char *what, const char *command);
/* Runs a shell command, which must succeed. What it prints is added to `output`, if there is one.
 */
void program_run(struct strbuf *output, const char *format, ...) DIAG_FORMAT(2);

#endif
