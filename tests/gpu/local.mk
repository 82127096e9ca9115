check_PROGRAMS += tests/gpu/test_multiply
