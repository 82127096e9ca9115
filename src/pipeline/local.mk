libcore_la_SOURCES += src/pipeline/emit.c src/pipeline/emit.h src/pipeline/manifest.c src/pipeline/sheet.c
libcore_la_SOURCES += src/pipeline/keys.c src/pipeline/keys.h
libcore_la_SOURCES += src/pipeline/pipeline.c src/pipeline/pipeline.h
libcore_la_SOURCES += src/pipeline/project.c src/pipeline/project.h
libcore_la_SOURCES += src/pipeline/publish.c src/pipeline/publish.h
libcore_la_SOURCES += src/pipeline/sweep.c src/pipeline/sweep.h
