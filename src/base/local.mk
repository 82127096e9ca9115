libcore_la_SOURCES += src/base/diag.c src/base/diag.h
libcore_la_SOURCES += src/base/folder.c src/base/folder.h
libcore_la_SOURCES += src/base/json.c src/base/json.h
libcore_la_SOURCES += src/base/image.c src/base/image.h
libcore_la_SOURCES += src/base/machine.c src/base/machine.h
libcore_la_SOURCES += src/base/mem.c src/base/mem.h
libcore_la_SOURCES += src/base/npy.c src/base/npy.h
libcore_la_SOURCES += src/base/numeric.h
libcore_la_SOURCES += src/base/random.c src/base/random.h
libcore_la_SOURCES += src/base/strbuf.c src/base/strbuf.h
libcore_la_SOURCES += src/base/units.c src/base/units.h
libcore_la_SOURCES += src/base/paths.c src/base/paths.h
AM_CPPFLAGS += -DBUILDDIR='"$(abs_top_builddir)"' -DINSTALLED_LIBDIR='"$(libdir)"'
libcore_la_SOURCES += src/base/text.c src/base/text_rows.c src/base/text.h
libcore_la_SOURCES += src/base/table.c src/base/table.h
libcore_la_SOURCES += src/base/table_heading.c src/base/table_heading.h
libcore_la_SOURCES += src/base/blas.c src/base/blas.h
libcore_la_SOURCES += src/base/pool.c src/base/pool.h
