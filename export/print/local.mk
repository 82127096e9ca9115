libcore_la_SOURCES += \
	export/print/assembly.c export/print/assembly.h \
	export/print/foil.c export/print/foil.h \
	export/print/heightmap.c export/print/heightmap.h \
	export/print/holder.c export/print/holder.h \
	export/print/kit_parts.c \
	export/print/mesh.c export/print/mesh.h \
	export/print/object.c export/print/object.h \
	export/print/plate.c export/print/plate.h \
	export/print/print.c export/print/print.h \
	export/print/raster.c export/print/raster.h \
	export/print/relief.c export/print/relief.h \
	export/print/rules.c \
	export/print/sheet.c \
	export/print/stl.c export/print/stl.h \
	export/print/wedge.c export/print/wedge.h \
	export/print/zgrid.c export/print/zgrid.h
