libcore_la_SOURCES += src/ir/dataset.c src/ir/dataset.h
libcore_la_SOURCES += src/ir/design.c src/ir/design.h
libcore_la_SOURCES += src/ir/errors.c src/ir/errors.h
libcore_la_SOURCES += src/ir/fab.c src/ir/fab.h
libcore_la_SOURCES += src/ir/head.c src/ir/head.h
libcore_la_SOURCES += src/ir/model.c src/ir/model.h
libcore_la_SOURCES += src/ir/results.c src/ir/results.h
check_PROGRAMS += tests/ir/test_fab
