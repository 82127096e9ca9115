libcore_la_SOURCES += src/nn/head.c src/nn/head.h
libcore_la_SOURCES += src/nn/layers.h src/nn/linear.c src/nn/normalize.c src/nn/pooling.c
libcore_la_SOURCES += src/nn/resize.c
libcore_la_SOURCES += src/nn/card_head.c src/nn/card_head.h src/nn/card_head_kernels.cl
libcore_la_SOURCES += src/nn/card_layers.h src/nn/card_linear.c
libcore_la_SOURCES += src/nn/card_normalize.c src/nn/card_normalize_kernels.cl
libcore_la_SOURCES += src/nn/card_resample.c src/nn/card_resample_kernels.cl
libcore_la_SOURCES += src/nn/onnx.c src/nn/onnx.h
libcore_la_SOURCES += src/nn/protobuf.c src/nn/protobuf.h
libcore_la_SOURCES += src/nn/recalibrate.c src/nn/recalibrate.h
libcore_la_SOURCES += src/nn/spread.c src/nn/spread.h

check_PROGRAMS += tests/nn/test_head tests/nn/test_gradients tests/nn/test_onnx
NN_FIXTURE = tests/nn/fixture.c tests/nn/fixture.h
tests_nn_test_head_SOURCES = tests/nn/test_head.c $(NN_FIXTURE)
tests_nn_test_gradients_SOURCES = tests/nn/test_gradients.c $(NN_FIXTURE)
tests_nn_test_onnx_SOURCES = tests/nn/test_onnx.c $(NN_FIXTURE)
EXTRA_DIST += tests/nn/run_onnx.py
check_PROGRAMS += tests/nn/test_readings
EXTRA_DIST += bench/hybrids.py

check_PROGRAMS += tests/nn/test_recalibrate
tests_nn_test_recalibrate_LDADD = libapi.la $(LDADD)
TESTS += tests/nn/hybrids.sh
EXTRA_DIST += tests/nn/hybrids.sh tests/nn/hybrid.xml
