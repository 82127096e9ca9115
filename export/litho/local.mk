libcore_la_SOURCES += \
	export/litho/artwork.c \
	export/litho/artwork.h \
	export/litho/chip.c \
	export/litho/chip.h \
	export/litho/curve.c \
	export/litho/curve.h \
	export/litho/describe.c \
	export/litho/gds.h \
	export/litho/gds_read.c \
	export/litho/gds_write.c \
	export/litho/write.c \
	export/litho/litho.h \
	export/litho/marks.c \
	export/litho/marks.h \
	export/litho/masks.c \
	export/litho/objects.c \
	export/litho/outline.c \
	export/litho/outline.h \
	export/litho/read.c \
	export/litho/scan.c \
	export/litho/scan.h \
	export/litho/sheet.c

litho_fixture = tests/export/litho_fixture.c tests/export/litho_fixture.h
check_PROGRAMS += tests/export/test_litho
tests_export_test_litho_SOURCES = tests/export/test_litho.c tests/export/litho_curves.c \
	tests/export/litho_checks.c tests/export/litho_checks.h $(litho_fixture)

# Driven by a script, so it is built for the tests but is not one.
EXTRA_PROGRAMS += tests/export/litho_tool bench/gds_export
check_SCRIPTS += tests/export/litho_tool$(EXEEXT)
CLEANFILES += tests/export/litho_tool$(EXEEXT) bench/gds_export$(EXEEXT)
tests_export_litho_tool_SOURCES = tests/export/litho_tool.c $(litho_fixture)
tests_export_litho_tool_LDADD = libcore.la
bench_gds_export_SOURCES = bench/gds_export.c $(litho_fixture)
bench_gds_export_LDADD = libcore.la

TESTS += tests/export/litho_outside.sh
EXTRA_DIST += tests/export/litho_outside.sh tests/export/litho_judge.py \
	tests/export/litho_klayout.py
