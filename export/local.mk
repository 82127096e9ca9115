libcore_la_SOURCES += export/kit.c export/kit.h
libcore_la_SOURCES += export/monotonic.c export/monotonic.h
libcore_la_SOURCES += export/backend.c export/backend.h

include export/ideal/local.mk
include export/litho/local.mk
include export/print/local.mk
include export/slm/local.mk
