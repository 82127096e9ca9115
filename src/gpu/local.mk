libcore_la_SOURCES += src/gpu/info.h
libcore_la_SOURCES += src/gpu/arguments.h src/gpu/context.h src/gpu/gpu.c src/gpu/gpu.h
libcore_la_SOURCES += src/gpu/opencl.c src/gpu/opencl.h src/gpu/program.c src/gpu/prelude.cl
libcore_la_SOURCES += src/gpu/multiply.c src/gpu/multiply.h src/gpu/multiply_kernels.cl

# A file of kernels becomes a string that has the file's name. A header that it shares with C is
# copied in, since the driver cannot find it. That header includes no others.
SUFFIXES = .cl
.cl.lo:
	@$(MKDIR_P) $(@D)
	$(AM_V_GEN){ echo "const char $$(basename $< .cl)[] = {"; \
	    $(AWK) -F '"' '!/^#include/ { print; next } \
	        { while ((getline line <("$(srcdir)/src/" $$2)) > 0) print line }' $< | \
	    od -An -v -tu1 | sed 's/[0-9][0-9]*/&,/g'; echo '0};'; } >$@.c
	$(AM_V_at)$(LTCOMPILE) -c -o $@ $@.c && rm $@.c
