libcore_la_SOURCES += export/ideal/ideal.c
