#!/usr/bin/env bash
# With no OpenCL, auto is the processor and a named device is an error.
# shellcheck source=../cli/common.sh
. "$SOURCE/tests/cli/common.sh"
export D2NNC_OPENCL=$PWD/no-such-library

exits 0 --compute list
prints '^cpu '
prints 'no OpenCL library'
for command in 'design.xml -o layers' 'check design.xml' 'sweep design.xml --vary layers.count=1,2'; do
    read -ra words <<<"$command"
    exits 3 "${words[@]}" --compute opencl
    says 'cannot compute on opencl: no OpenCL library'
done
for device in gpu opencl: opencl:-1 opencl:1x opencl:99999999999; do
    exits 2 design.xml -o layers --compute "$device"
    says "\"$device\" is not a place to compute"
done
[[ ! -e layers && ! -e sweep ]] || fail "a refused command made its folder"

exits 0 design.xml -o layers -j1 --set tolerances.trials=100000 --set train.batch=256 \
    --stop-after train
prints '^Computed on the processor\.$'
! grep -i opencl err || fail "auto complained of what is not there"
holds '.compute == {kind: "cpu", name: "processor",
                    devices: [{kind: "cpu", name: "processor", passes: ["train"]}]}' layers/report.json
grep -q 'computed on the processor' layers/report.html

exits 0 design.xml -o plain --compute cpu --stop-after train --json
holds '.settings == []'
