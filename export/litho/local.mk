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
	export/litho/litho.c \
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
