#!/usr/bin/env bash
# Each rank takes its own card and keeps it, and one card's failure is everyone's.
# shellcheck source=../engine/ranks_common.sh
. "$SOURCE/tests/engine/ranks_common.sh"
# shellcheck source=common.sh
. "$SOURCE/tests/gpu/common.sh"
use_mock
export MOCK_DEVICES=SGG
long+=(--set train.batch=32)

exits 0 "${long[@]}" -o processor --compute cpu
on_ranks 2 0 "$D2NNC" "${long[@]}" -o cards
[[ $(sed -n 's/^mock: opened //p' err | sort | xargs) == '1 2' ]] || fail "not one card for each"
half=$(($(launches) / 2))
computed cards opencl 'Mock <G1>:train,verify'
alike cards processor

while read -r rank fault cause; do
    on_ranks 2 0 env "MOCK_RANK=$rank" "$fault" "$D2NNC" "${long[@]}" -o failed --force
    says_once "warning: Mock <G$((rank + 1))> \(opencl:. of rank $rank\) has failed: .*$cause"
    ! grep -E 'error|memory' err || fail "the wrong cause was given"
    holds '.compute.kind == "cpu"' failed/report.json
    alike failed processor
done <<TABLE
1 MOCK_WRONG=1    self-check
1 MOCK_LOST=$half CL_OUT_OF_RESOURCES
0 MOCK_LOST=$half CL_OUT_OF_RESOURCES
TABLE

MOCK_RANK=1 MOCK_LOST=$half on_ranks 2 3 "$D2NNC" "${long[@]}" -o named --compute opencl
says_once 'error: '
says 'error: Mock <G2> .* of rank 1'

# A machine whose only device is its processor.
on_ranks 1 0 "$D2NNC" "${long[@]}" -o mixed : -np 1 env MOCK_DEVICES=P "$D2NNC"
says_once 'warning: the device of rank 1 is missing: OpenCL has no GPU'
computed mixed cpu 'processor:train,verify'
