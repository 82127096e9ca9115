libcore_la_SOURCES += export/slm/codes.h
libcore_la_SOURCES += \
	export/slm/background.c export/slm/background.h \
	export/slm/bmp.c export/slm/bmp.h \
	export/slm/dither.c export/slm/dither.h \
	export/slm/flatness.c export/slm/flatness.h \
	export/slm/formats.c export/slm/formats.h \
	export/slm/kit.c export/slm/kit.h export/slm/kit_guide.c \
	export/slm/layout.c export/slm/layout.h \
	export/slm/lut.c export/slm/lut.h \
	export/slm/panel.c export/slm/panel.h \
	export/slm/read.c \
	export/slm/response.c export/slm/response.h \
	export/slm/rules.c export/slm/rules.h export/slm/rules_beam.c export/slm/rules_fold.c \
	export/slm/rules_layout.c export/slm/rules_stray.c \
	export/slm/sheet.c export/slm/sheet_beam.c export/slm/sheet_orientation.c \
	export/slm/shown.c export/slm/shown.h \
	export/slm/slm.c export/slm/slm.h \
	export/slm/stray.c export/slm/stray.h \
	export/slm/write.c

check_PROGRAMS += tests/export/test_slm
tests_export_test_slm_SOURCES = tests/export/test_slm.c tests/export/slm_beam.c \
	tests/export/slm_frames.c \
	tests/export/slm_luts.c tests/export/slm_maps.c tests/export/slm_fixture.c tests/export/slm_fixture.h

TESTS += tests/export/slm_bench.sh tests/export/slm_fold.sh tests/export/retarget.sh
TESTS += tests/export/slm_relay.sh
EXTRA_DIST += tests/export/slm_relay.sh tests/export/slm_relay.py
EXTRA_DIST += tests/export/slm_bench.sh tests/export/slm_judge.py tests/export/retarget.sh \
	tests/export/slm_fold.sh tests/export/slm_fold.py tests/export/masks_common.sh
