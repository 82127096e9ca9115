libcore_la_SOURCES += src/front/front.c src/front/front.h src/front/resolve.c src/front/templates.c
libcore_la_SOURCES += src/front/document.c src/front/document.h
libcore_la_SOURCES += src/front/language.c src/front/language.h
libcore_la_SOURCES += src/front/value_read.c src/front/value_write.c src/front/value.h
libcore_la_SOURCES += src/front/settings.c src/front/bind.c src/front/hints.c src/front/complete.c
libcore_la_SOURCES += src/front/process.c src/front/places.c src/front/reader.h
libcore_la_SOURCES += src/front/layout.c src/front/layout.h
libcore_la_SOURCES += src/front/rules_geometry.c src/front/rules_process.c src/front/rules.h
