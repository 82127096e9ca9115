libcore_la_SOURCES += src/store/checkpoint.c
libcore_la_SOURCES += src/store/codec.c src/store/codec_values.c src/store/codec.h
libcore_la_SOURCES += src/store/format1.c src/store/format2.c src/store/formats.h src/store/damage.h
libcore_la_SOURCES += src/store/state.c src/store/state.h

check_PROGRAMS += tests/store/test_state tests/store/test_fixtures
store_sample = tests/store/sample.c tests/store/sample.h
tests_store_test_state_SOURCES = tests/store/test_state.c $(store_sample)
tests_store_test_fixtures_SOURCES = tests/store/test_fixtures.c $(store_sample)
TESTS += tests/store/outside.sh
EXTRA_DIST += tests/store/outside.sh tests/store/judge_model.py
EXTRA_DIST += tests/store/format1 tests/store/format2
