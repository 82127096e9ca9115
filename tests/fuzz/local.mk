fuzz_sources = tests/fuzz/fuzz.c tests/fuzz/fuzz.h tests/fuzz/datasets.c tests/fuzz/fabrication.c \
	tests/fuzz/model.c tests/fuzz/values.c

check_PROGRAMS += tests/fuzz/test_targets
tests_fuzz_test_targets_SOURCES = tests/fuzz/test_targets.c $(fuzz_sources)

# scripts/fuzz builds this with clang, from the folders that hold parsers.
EXTRA_PROGRAMS += tests/fuzz/fuzzer
fuzz_objects = $(filter src/base/% src/ir/% src/front/% src/data/% src/store/% export/%, \
	$(am_libcore_la_OBJECTS))
tests_fuzz_fuzzer_SOURCES = tests/fuzz/fuzzer.c $(fuzz_sources)
tests_fuzz_fuzzer_LDADD = $(fuzz_objects) $(DEPS_LIBS)
tests_fuzz_fuzzer_DEPENDENCIES = $(fuzz_objects)
tests_fuzz_fuzzer_LDFLAGS = -fsanitize=fuzzer

EXTRA_DIST += scripts/fuzz
