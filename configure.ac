AC_PREREQ([2.69])
AC_INIT([d2nnc], [0.1.0])
AC_CONFIG_SRCDIR([include/d2nnc/types.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
LT_INIT([disable-static pic-only])
AC_SEARCH_LIBS([cos], [m])
AC_SEARCH_LIBS([dladdr], [dl])

PKG_CHECK_MODULES([DEPS], [fftw3f libpng libzip libxxhash libtiff-4 >= 4.5 libjpeg matio libxml-2.0 zlib jansson
    yaml-0.1])
AC_CHECK_HEADER([stb/stb_image.h], [], [AC_MSG_ERROR([stb/stb_image.h is not found])])
AC_CHECK_HEADER([CL/cl.h], [], [AC_MSG_ERROR([CL/cl.h is not found: it is in opencl-c-headers])],
                [#define CL_TARGET_OPENCL_VERSION 120])
AC_SEARCH_LIBS([csv_parse], [csv], [], [AC_MSG_ERROR([libcsv is not found])])
AC_SEARCH_LIBS([iconv], [iconv])
PKG_CHECK_MODULES([CHECK], [check], [have_check=yes], [have_check=no])
AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])

# CBLAS is loaded when it is first needed, so only its name is wanted here.
AC_ARG_WITH([cblas], [AS_HELP_STRING([--with-cblas=LIBRARY],
    [the shared library that holds CBLAS, by default OpenBLAS, FlexiBLAS or Accelerate])])
AS_CASE([$with_cblas], [yes], [with_cblas=])
AC_MSG_CHECKING([for CBLAS])
AS_IF([test "$cross_compiling" = yes], [cblas=$with_cblas],
    [cblas=$(CC="$CC" LDFLAGS="$LDFLAGS" PKG_CONFIG="$PKG_CONFIG" \
        $SHELL "$srcdir/scripts/find-cblas" ${with_cblas:+"$with_cblas"})])
AC_MSG_RESULT([${cblas:-no}])
AS_IF([test -z "$cblas"],
    [AC_MSG_ERROR([cannot load a CBLAS: install OpenBLAS, or give --with-cblas=LIBRARY])])
AC_DEFINE_UNQUOTED([CBLAS_LIBRARY], ["$cblas"], [The shared library that holds CBLAS.])

# Only a module is linked with MPI. MPI_CFLAGS and MPI_LIBS may name another than Open MPI.
AC_ARG_WITH([mpi], [AS_HELP_STRING([--without-mpi], [build without MPI, even if it is found])])
AS_IF([test "$with_mpi" != no], [PKG_CHECK_MODULES([MPI], [ompi-c >= 3], [have_mpi=yes
    PKG_CHECK_VAR([MPI_LIBDIR], [ompi-c], [libdir], [MPI_LIBS="$MPI_LIBS -R$MPI_LIBDIR"])
    AC_DEFINE([HAVE_MPI], [1], [Split work over the ranks of MPI.])],
    [AS_IF([test "$with_mpi" = yes], [AC_MSG_ERROR([pkg-config does not find Open MPI (ompi-c)])])])])
AM_CONDITIONAL([HAVE_MPI], [test "$have_mpi" = yes])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

# The compiler is asked, since on a Mac the shell may run as another processor than it builds for.
AC_CHECK_DECL([__x86_64__], [have_x86=yes])
AC_CHECK_DECL([__aarch64__], [have_neon=yes])
AS_IF([test "$have_x86" = yes], [AC_DEFINE([HAVE_X86_KERNELS], [1], [Build AVX2 and AVX-512 kernels.])])
AM_CONDITIONAL([HAVE_X86_KERNELS], [test "$have_x86" = yes])
AM_CONDITIONAL([HAVE_NEON_KERNELS], [test "$have_neon" = yes])

AC_CONFIG_FILES([Makefile src/api/d2nnc.pc])
AC_OUTPUT
