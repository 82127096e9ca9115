# How the library and the program behave towards the process and the machine that they run in.
check_PROGRAMS += tests/host/test_blas tests/host/test_cap
host_tests = tests/host/caps.sh tests/host/cblas.sh tests/host/launchers.sh
TESTS += $(host_tests)
EXTRA_DIST += $(host_tests) tests/host/mock_cblas.c
