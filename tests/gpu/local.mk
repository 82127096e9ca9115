check_PROGRAMS += tests/gpu/test_multiply
check_PROGRAMS += tests/gpu/test_screen
check_PROGRAMS += tests/gpu/test_head
tests_gpu_test_head_SOURCES = tests/gpu/test_head.c $(NN_FIXTURE)
check_PROGRAMS += tests/gpu/test_simulator
tests_gpu_test_simulator_SOURCES = tests/gpu/test_simulator.c $(ENGINE_STAND)
check_PROGRAMS += tests/gpu/test_step
tests_gpu_test_step_SOURCES = tests/gpu/test_step.c $(ENGINE_STAND)
