check_PROGRAMS += tests/gpu/test_multiply
check_PROGRAMS += tests/gpu/test_screen
check_PROGRAMS += tests/gpu/test_head
tests_gpu_test_head_SOURCES = tests/gpu/test_head.c $(NN_RIG)
