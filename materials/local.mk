libcore_la_SOURCES += src/front/presets.h
