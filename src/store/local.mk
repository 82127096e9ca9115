libcore_la_SOURCES += src/store/codec.c src/store/codec.h
libcore_la_SOURCES += src/store/state.c src/store/state.h

check_PROGRAMS += tests/store/test_state
EXTRA_DIST += tests/store/format1
