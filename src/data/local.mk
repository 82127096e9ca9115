libcore_la_SOURCES += src/data/array.c src/data/array.h
libcore_la_SOURCES += src/data/array_labels.c src/data/array_pictures.c
libcore_la_SOURCES += src/data/data.c src/data/data.h
libcore_la_SOURCES += src/data/idx.c src/data/named.c src/data/readers.h
libcore_la_SOURCES += src/data/labels.c src/data/labels.h
libcore_la_SOURCES += src/data/picture.c src/data/picture.h
libcore_la_SOURCES += src/data/raw.c src/data/raw.h
libcore_la_SOURCES += src/data/readings.c src/data/readings.h
libcore_la_SOURCES += src/data/recording.h src/data/recording_text.c
libcore_la_SOURCES += src/data/scale.c src/data/scale.h
libcore_la_SOURCES += src/data/split.c src/data/split.h
libcore_la_SOURCES += src/data/stream.c src/data/stream.h

sampledir = $(pkgdatadir)/datasets/fashion-sample
dist_sample_DATA = datasets/fashion-sample/README \
	datasets/fashion-sample/train-images-idx3-ubyte.gz \
	datasets/fashion-sample/train-labels-idx1-ubyte.gz \
	datasets/fashion-sample/t10k-images-idx3-ubyte.gz \
	datasets/fashion-sample/t10k-labels-idx1-ubyte.gz
EXTRA_DIST += scripts/cut-fashion-sample
