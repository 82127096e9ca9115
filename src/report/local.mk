libcore_la_SOURCES += src/report/report.h src/report/html.c
libcore_la_SOURCES += src/report/comparison.c src/report/comparison.h
libcore_la_SOURCES += src/report/plane.c src/report/plane.h
libcore_la_SOURCES += src/report/report_json.c src/report/report_json.h
libcore_la_SOURCES += src/report/summary.c src/report/summary.h
libcore_la_SOURCES += src/report/page.c src/report/page.h
libcore_la_SOURCES += src/report/parts.c src/report/parts.h
libcore_la_SOURCES += src/report/picture.c src/report/picture.h
libcore_la_SOURCES += src/report/plot.c src/report/plot.h
libcore_la_SOURCES += src/report/verdict.c src/report/setup.c src/report/masks.c
libcore_la_SOURCES += src/report/training.c src/report/confusion.c src/report/samples.c
libcore_la_SOURCES += src/report/head.c src/report/light.c src/report/tolerance.c

check_PROGRAMS += tests/report/test_html
tests_report_test_html_SOURCES = tests/report/test_html.c tests/report/run.c tests/report/run.h
