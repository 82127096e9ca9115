libcore_la_SOURCES += \
	export/print/heightmap.c export/print/heightmap.h \
	export/print/mesh.c export/print/mesh.h \
	export/print/plate.c export/print/plate.h \
	export/print/print.c export/print/print.h \
	export/print/raster.c export/print/raster.h \
	export/print/relief.c export/print/relief.h \
	export/print/rules.c \
	export/print/sheet.c \
	export/print/stl.c export/print/stl.h \
	export/print/zgrid.c export/print/zgrid.h
