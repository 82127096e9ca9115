#!/usr/bin/env bash
# Every kernel runs under Oclgrind, which sees the races and the reads out of bounds that PoCL hides.
# shellcheck source=../cli/common.sh
. "$SOURCE/tests/cli/common.sh"

# Preloading it, as its own command does, cannot reach a program that loads OpenCL itself.
driver=$(dirname "$(command -v oclgrind)")/../lib/oclgrind/liboclgrind-rt-icd.so
if [[ ! -e $driver ]]; then
    echo "skipped: needs Oclgrind"
    exit 77
fi
mkdir vendors
echo "$driver" >vendors/oclgrind.icd
export OCL_ICD_VENDORS=$PWD/vendors
# shellcheck source=common.sh
. "$SOURCE/tests/gpu/common.sh"
holds '.devices[1].name | test("Oclgrind")'
use_mock

# Small groups are quicker, and tiny planes then take several. It cannot run optimised code.
export OCLGRIND_DATA_RACES=1 OCLGRIND_MAX_WGSIZE=16 OCLGRIND_BUILD_OPTIONS=-cl-opt-disable
export OCLGRIND_LOG=$PWD/findings OCLGRIND_MAX_ERRORS=10 OCLGRIND_NUM_THREADS=1
program=$(dirname "$D2NNC")/tests/gpu/every_kernel
MOCK_KERNELS=1 "$program" >out 2>err || fail "the results are wrong"
[[ -e findings && ! -s findings ]] || fail "Oclgrind found: $(cat findings)"

find "$SOURCE/src" -name '*_kernels.cl' -exec sed -n 's/^KERNEL \([a-z_0-9]*\)(.*/\1/p' {} + |
    sort >kernels
missed=$(sed -n 's/^mock: kernel //p' err | sort | comm -13 - kernels | xargs)
[[ -s kernels && -z $missed ]] || fail "no design in every_kernel.c reaches: $missed"

# That it would have seen one.
OCLGRIND_BUILD_OPTIONS+=' -Dbarrier=(void)' "$program" >out 2>err || true
grep -q 'data race' findings || fail "kernels without barriers went unnoticed"
