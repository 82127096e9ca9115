libcore_la_SOURCES += src/base/diag.c src/base/diag.h
libcore_la_SOURCES += src/base/folder.c src/base/folder.h src/base/folder_parts.h src/base/sink.c
libcore_la_SOURCES += src/base/json.c src/base/json.h
libcore_la_SOURCES += src/base/image.c src/base/image.h
libcore_la_SOURCES += src/base/bmp.c src/base/bmp.h src/base/mat.c src/base/mat.h
libcore_la_SOURCES += src/base/photo.c src/base/photo.h src/base/photo_formats.h
libcore_la_SOURCES += src/base/photo_jpeg.c src/base/photo_matrix.c
libcore_la_SOURCES += src/base/photo_text.c src/base/photo_tiff.c
libcore_la_SOURCES += src/base/machine.c src/base/machine.h
libcore_la_SOURCES += src/base/cap.c src/base/cap.h src/base/launcher.c src/base/launcher.h
libcore_la_SOURCES += src/base/mem.c src/base/mem.h
libcore_la_SOURCES += src/base/npy.c src/base/npy.h
libcore_la_SOURCES += src/base/numeric.h
libcore_la_SOURCES += src/base/archive.h src/base/archive_parts.h
libcore_la_SOURCES += src/base/archive_read.c src/base/archive_write.c
check_PROGRAMS += tests/base/test_archive
libcore_la_SOURCES += src/base/random.c src/base/random.h
libcore_la_SOURCES += src/base/ranks.c src/base/ranks.h
libcore_la_SOURCES += src/base/mpi_calls.h
if HAVE_MPI
pkglib_LTLIBRARIES = mpi_calls.la
mpi_calls_la_SOURCES = src/base/mpi_calls.c
mpi_calls_la_LDFLAGS = -module -avoid-version
mpi_calls_la_LIBADD = $(MPI_LIBS)
endif
AM_CPPFLAGS += $(MPI_CFLAGS)
libcore_la_SOURCES += src/base/strbuf.c src/base/strbuf.h
libcore_la_SOURCES += src/base/units.c src/base/units.h
libcore_la_SOURCES += src/base/paths.c src/base/paths.h
AM_CPPFLAGS += -DBUILDDIR='"$(abs_top_builddir)"' -DINSTALLED_LIBDIR='"$(libdir)"'
libcore_la_SOURCES += src/base/text.c src/base/text_rows.c src/base/text.h
libcore_la_SOURCES += src/base/text_file.c src/base/hash.h
libcore_la_SOURCES += src/base/table.c src/base/table.h
libcore_la_SOURCES += src/base/table_heading.c src/base/table_heading.h
libcore_la_SOURCES += src/base/blas.c src/base/blas.h
libcore_la_SOURCES += src/base/pool.c src/base/pool.h
check_PROGRAMS += tests/base/test_paths tests/base/test_table tests/base/test_text
check_PROGRAMS += tests/base/test_units
