# Each folder's local.mk lists its own tests. A C test defines add_tests(); a script is *.sh.
check_LTLIBRARIES = libtest.la
libtest_la_SOURCES = tests/support/support.c tests/support/support.h
EXTRA_DIST += tests/support/judge.sh
LDADD = libtest.la libcore.la $(CHECK_LIBS)
AM_DEFAULT_SOURCE_EXT = .c

TEST_EXTENSIONS = .sh
SH_LOG_COMPILER = bash
AM_TESTS_ENVIRONMENT = export D2NNC='$(abs_top_builddir)/d2nnc' SOURCE='$(abs_top_srcdir)';
# A C test is the library's host, and does for itself what the program does.
AM_TESTS_ENVIRONMENT += export OPENBLAS_NUM_THREADS=1 OMP_NUM_THREADS=1;
# Tests run side by side, and PoCL's threads would only wait for each other.
AM_TESTS_ENVIRONMENT += export POCL_MAX_PTHREAD_COUNT=1;
AM_TESTS_ENVIRONMENT += export EXAMPLE_CC='$(CC) $(CFLAGS) $(LDFLAGS)';

TESTS += tests/source/includes.sh
EXTRA_DIST += tests/source/includes.sh tests/source/includes.py
