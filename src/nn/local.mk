libcore_la_SOURCES += src/nn/head.h src/nn/onnx.h
