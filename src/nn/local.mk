libcore_la_SOURCES += src/nn/head.c src/nn/head.h
libcore_la_SOURCES += src/nn/layers.h src/nn/linear.c src/nn/normalize.c src/nn/pooling.c
libcore_la_SOURCES += src/nn/resize.c
libcore_la_SOURCES += src/nn/onnx.c src/nn/onnx.h
libcore_la_SOURCES += src/nn/protobuf.c src/nn/protobuf.h
libcore_la_SOURCES += src/nn/spread.c src/nn/spread.h
