#!/usr/bin/env bash
# Which device is taken, what the report says of it, and the cache of compiled programs.
# shellcheck source=../cli/common.sh
. "$SOURCE/tests/cli/common.sh"
# shellcheck source=common.sh
. "$SOURCE/tests/gpu/common.sh"
use_mock
brief=(long.xml -j1 --force --stop-after train --set train.epochs=1)

never() {
    ! grep -E -- "$1" err || fail "there is a message like: $1"
}

MOCK_DEVICES=PSG exits 0 --compute list
[[ $(grep -A1 '^opencl:2 *Mock <G2>$' out) == *'auto takes it'* ]] || fail "the wrong first choice"
MOCK_DEVICES='' exits 3 check long.xml --compute opencl
says 'no driver was found'
exits 3 check long.xml --compute opencl:1
says 'cannot compute on opencl:1: .* no device of that number'

while read -r devices compute wanted; do
    MOCK_DEVICES=${devices#-} exits 0 "${brief[@]}" -o chosen --compute "$compute" --json
    holds ".compute.name == \"$wanted\" and .warnings == []"
done <<'TABLE'
PSG auto     Mock <G2>
P   auto     processor
S   auto     processor
-   auto     processor
G   cpu      processor
PS  opencl   Mock <S1>
GP  opencl:1 Mock <P1>
TABLE
xmllint --xpath 'string(//footer)' chosen/report.html | grep -q 'computed on Mock <P1> by OpenCL'

# Short work, small batches and a cap on the address space keep OpenCL from being loaded at all.
exits 0 "${brief[@]}" -o chosen --set tolerances.trials=4
never mock
exits 0 "${brief[@]}" -o chosen --set train.batch=1
never mock
(ulimit -v 16000000 && exits 0 "${brief[@]}" -o chosen)
never mock

exits 0 "${long[@]}" -o card
prints '^Computed on Mock <G0> by OpenCL\.$'
says 'mock: closed .* 0 left'
computed card opencl 'Mock <G0>:train,verify'
for command in 'check long.xml' 'run card bar.png' 'verify card' 'long.xml -o card --stop-after verify'; do
    read -ra words <<<"$command"
    exits 0 "${words[@]}" -j1
    never mock
done
says 'train: reused'
computed card opencl 'Mock <G0>:train processor:verify'
prints '^Computed on Mock <G0> by OpenCL \(train\) and the processor \(verify\)\.$'

exits 0 run card bar.png --fields --json
holds '.compute.kind == "cpu"'
mv out on-processor
exits 0 run card bar.png --fields --json --compute opencl
holds '.compute == {kind: "opencl", name: "Mock <G0>"}'
near '.pictures[0].signals | add' on-processor
exits 0 tolerance card -j1 --compute opencl --set tolerances.trials=2 --json
computed card opencl 'Mock <G0>:train,tolerance processor:verify'
exits 0 sweep long.xml -j1 --compute opencl --vary layers.count=1 --set train.epochs=1 \
    --set tolerances.trials=2 --stop-after train
holds '.compute.kind == "opencl"' sweep/*/report.json

# Verification samples twice as finely, and its transforms are then too long for the card.
exits 0 "${long[@]}" -o wide --compute opencl --set layers.pixels=1600x8 \
    --set input.size=3.2mm --set detectors.size=0.4mm --set train.epochs=0
says 'some planes are too large for Mock <G0>'
computed wide opencl 'Mock <G0>:train processor:verify'

# The mock aborts on a damaged binary.
entries=(cache/d2nnc/kernels/*)
exits 0 "${brief[@]}" -o cached
says 'mock: reused'
never 'mock: compiled'
for damage in 'truncate -s 100' 'sed -i s/binary/BINARY/'; do
    $damage "${entries[@]}"
    exits 0 "${brief[@]}" -o recompiled
    never 'mock: reused|warning'
    cmp <(jq .stages.train.curve cached/report.json) <(jq .stages.train.curve recompiled/report.json)
done
exits 0 "${brief[@]}" -o cached
never 'mock: compiled'
XDG_CACHE_HOME=$PWD/long.xml exits 0 "${brief[@]}" -o cached
never warning
