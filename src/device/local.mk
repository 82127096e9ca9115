libcore_la_SOURCES += src/device/device.c src/device/device.h src/device/processor.c
libcore_la_SOURCES += src/device/card.h src/device/card_screen.h
libcore_la_SOURCES += src/device/card_screen.c src/device/card_screen_kernels.cl
