libcore_la_SOURCES += src/pipeline/emit.c src/pipeline/emit.h src/pipeline/manifest.c src/pipeline/sheet.c
libcore_la_SOURCES += src/pipeline/keys.c src/pipeline/keys.h
libcore_la_SOURCES += src/pipeline/pipeline.c src/pipeline/pipeline.h
libcore_la_SOURCES += src/pipeline/project.c src/pipeline/project.h
libcore_la_SOURCES += src/pipeline/publish.c src/pipeline/publish.h
libcore_la_SOURCES += src/pipeline/sweep.c src/pipeline/sweep.h
libcore_la_SOURCES += src/pipeline/altered.c src/pipeline/altered.h
libcore_la_SOURCES += src/pipeline/classes.c src/pipeline/classes.h
libcore_la_SOURCES += src/pipeline/from.c src/pipeline/from.h
libcore_la_SOURCES += src/pipeline/given.c src/pipeline/given.h
libcore_la_SOURCES += src/pipeline/imported.c src/pipeline/imported.h
libcore_la_SOURCES += src/pipeline/mask_arrays.c src/pipeline/mask_arrays.h
libcore_la_SOURCES += src/pipeline/mask_file.c src/pipeline/mask_file.h
libcore_la_SOURCES += src/pipeline/fields_file.c src/pipeline/fields_file.h
libcore_la_SOURCES += src/pipeline/inputs.c src/pipeline/inputs.h
libcore_la_SOURCES += src/pipeline/recover.c src/pipeline/recover.h
libcore_la_SOURCES += src/pipeline/scan.c src/pipeline/scan.h
libcore_la_SOURCES += src/pipeline/sheet_file.c

folder_tests = tests/cli/damage.sh tests/cli/no_stale_figure.sh tests/cli/replaced_masks.sh
folder_tests += tests/cli/self_contained.sh tests/cli/true_report.sh
TESTS += $(folder_tests)
EXTRA_DIST += $(folder_tests)

TESTS += tests/masks/outside.sh
EXTRA_DIST += tests/masks/outside.sh tests/masks/bench.py
EXTRA_DIST += tests/masks/judge_arrays.py tests/masks/judge_fields.py tests/masks/judge_import.py
EXTRA_DIST += tests/masks/judge_trains.py
