EXTRA_DIST += bench/baseline.py bench/network.xml bench/run.py

EXTRA_PROGRAMS += bench/fftw_rows
CLEANFILES += bench/fftw_rows$(EXEEXT)
bench_fftw_rows_LDADD = $(DEPS_LIBS)

.PHONY: bench
bench: all bench/fftw_rows$(EXEEXT)
	@$${PYTHON:-python3} $(srcdir)/bench/run.py --build . $(BENCH_FLAGS) $(PARTS)
