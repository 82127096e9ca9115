libcore_la_SOURCES += export/ideal/ideal.c

check_PROGRAMS += tests/export/test_ideal
