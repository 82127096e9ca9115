check_PROGRAMS += tests/gpu/test_multiply
check_PROGRAMS += tests/gpu/test_screen
