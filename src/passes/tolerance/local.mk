libcore_la_SOURCES += \
	src/passes/tolerance/allocation.c src/passes/tolerance/allocation.h \
	src/passes/tolerance/budget.c \
	src/passes/tolerance/journal.c src/passes/tolerance/journal.h \
	src/passes/tolerance/limits.c src/passes/tolerance/limits.h \
	src/passes/tolerance/sample.c src/passes/tolerance/sample.h \
	src/passes/tolerance/shortcut.c src/passes/tolerance/shortcut.h \
	src/passes/tolerance/spread.c src/passes/tolerance/spread.h \
	src/passes/tolerance/study.c src/passes/tolerance/study.h \
	src/passes/tolerance/sweep.c \
	src/passes/tolerance/tolerance.c

check_PROGRAMS += tests/passes/test_tolerance tests/passes/test_tolerance_errors
tests_passes_test_tolerance_errors_SOURCES = tests/passes/test_tolerance_errors.c \
	tests/passes/optical_bench.c tests/passes/optical_bench.h
check_PROGRAMS += tests/passes/test_tolerance_method
tests_passes_test_tolerance_method_SOURCES = tests/passes/test_tolerance_method.c \
	tests/passes/toy_engine.c tests/passes/toy_engine.h
