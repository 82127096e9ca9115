#!/usr/bin/env bash
# Built for Arm and run under QEMU, the default kernels are NEON's, and give what the portable ones
# give here. ARM_CC names another cross compiler, such as "clang --target=aarch64-linux-gnu".
# shellcheck source=../cli/common.sh
. "$SOURCE/tests/cli/common.sh"

read -ra compiler <<<"${ARM_CC:-aarch64-linux-gnu-gcc}"
if [[ -n ${D2NNC_SANITIZED:-} ]]; then
    echo "skipped: the sanitizers do not reach a cross-compiled program"
    exit 77
fi
if ! { command -v qemu-aarch64 && "${compiler[@]}" -E - <<<'#include <stdio.h>'; } &>/dev/null; then
    echo "skipped: needs ${compiler[0]} with its C library, and qemu-aarch64: scripts/setup arm"
    exit 77
fi

read -ra flags < <(sed -n 's/^ARM_CFLAGS = //p' "$SOURCE/Makefile.am")
compile() {
    "${compiler[@]}" -std=c11 -O2 -fno-math-errno -ftree-vectorize "${flags[@]}" -fPIC \
        -ffunction-sections -D_XOPEN_SOURCE=700 -D_DEFAULT_SOURCE -I"$SOURCE"/{include,src} \
        -idirafter "$(pkg-config --variable=includedir fftw3f)" -c "$@"
}

# Without those flags, each of these loops crashes GCC 12.
for pair in 'double fmax' 'double fmin' 'float fmaxf' 'float fminf'; do
    compile -x c -o /dev/null - <<END
#include <math.h>
${pair% *} extreme(${pair% *} found, const short *values, int count)
{
    for (int i = 0; i < count; i++)
        found = ${pair#* }(found, values[i]);
    return found;
}
END
done

compile -ffp-contract=fast -fno-signed-zeros "$SOURCE/src/optics/kernels_neon.c"
compile "$SOURCE"/src/optics/{field,hop,hop_sweep,kernels,product,transform}.c \
    "$SOURCE"/src/base/{cap,mem,pool,random}.c "$SOURCE/tests/optics/kernels_tool.c"
# Only the portable kernels call FFTW, so there need be none for Arm.
"${compiler[@]}" -static -pthread -o kernels_tool ./*.o -lm -Wl,--gc-sections \
    -Wl,--defsym=fftwf_{plan_many_dft,execute_dft,destroy_plan}=abort

D2NNC_KERNELS=portable "$(dirname "$D2NNC")/tests/optics/kernels_tool" write >expected
# The Cortex-A53 has the first version of the instruction set, and nothing more.
D2NNC_KERNELS='' qemu-aarch64 -cpu cortex-a53 kernels_tool compare <expected >out 2>err ||
    fail "the kernels differ"
cat out
prints '^neon: 0 of [1-9]'
