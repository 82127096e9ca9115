#!/usr/bin/env bash
# A card that computes wrongly, runs short of memory or is lost never spoils a result.
# shellcheck source=../cli/common.sh
. "$SOURCE/tests/cli/common.sh"
# shellcheck source=common.sh
. "$SOURCE/tests/gpu/common.sh"
use_mock

# blames SEVERITY CAUSE: the one complaint names the card and the cause.
blames() {
    says "$1: Mock <G0> \(opencl:0\) has failed: .*$2"
    [[ $(grep -cE '(warning|error):' err) == 1 ]] || fail "there were other complaints"
}

# The curve up to a point, to its last digit: by which one can tell who computed it.
curve() {
    jq -c ".stages.train.curve[:$2]" "$1/report.json"
}

exits 0 "${long[@]}" -o processor --compute cpu
exits 0 "${long[@]}" -o card
all=$(launches)
bytes=$(sed -n 's/^mock: closed .* with \([0-9]*\) bytes.*/\1/p' err)
alike card processor
[[ $(curve card 2) != "$(curve processor 2)" ]] || fail "the devices cannot be told apart"

while read -r fault cause; do
    rm -rf failed cache
    export "${fault?}"
    exits 3 "${long[@]}" -o failed --compute opencl --json
    blames error "$cause"
    holds '.errors | length == 1'
    exits 0 "${long[@]}" -o failed
    blames warning "$cause"
    unset "${fault%=*}"
    computed failed cpu 'processor:train,verify'
    holds '.warnings[0] | test("Mock <G0>")' failed/report.json
    [[ $(curve failed 99) == "$(curve processor 99)" ]] || fail "$fault changed the result"
done <<'TABLE'
MOCK_WRONG=1      self-check
MOCK_BROKEN=1     compile.*the mock is broken
MOCK_LOST=1       CL_OUT_OF_RESOURCES
MOCK_BYTES=1000   memory ran out
MOCK_BYTES=400000 memory ran out
TABLE

MOCK_BYTES=$((bytes / 2)) exits 0 "${long[@]}" -o split
says 'mock: refused a buffer'
computed split opencl 'Mock <G0>:train,verify'
alike split processor

# Lost in training, in scoring, and in tracing for the page.
for tenths in 3 8 10; do
    MOCK_LOST=$((all * tenths / 10)) exits 0 "${long[@]}" -o lost --force
    blames warning CL_OUT_OF_RESOURCES
    says 'mock: closed .* 0 left'
    holds '.compute.kind == "cpu"' lost/report.json
    alike lost processor
done

# An interrupt's checkpoint moves to another card. On the same card it changes nothing.
MOCK_STOP=$((all / 4)) exits 143 "${long[@]}" -o stopped
cp -r stopped moved
exits 0 "${long[@]}" -o stopped
cmp stopped/manifest.json card/manifest.json
MOCK_DEVICES=SG exits 0 "${long[@]}" -o moved
says 'train: going on from the checkpoint'
computed moved opencl 'Mock <G0> + Mock <G1>:train Mock <G1>:verify'
alike moved processor

# With 100 steps there is a review halfway, and so a checkpoint in memory.
long+=(--set train.epochs=32)
rm -r processor card lost
exits 0 "${long[@]}" -o processor --compute cpu
exits 0 "${long[@]}" -o card
late=$(($(launches) * 6 / 10))
MOCK_LOST=$late exits 0 "${long[@]}" -o lost
computed lost cpu 'Mock <G0>:train processor:train,verify'
[[ $(curve lost 2) == "$(curve card 2)" ]] || fail "training did not go on from its checkpoint"
alike lost processor

# A card that was named leaves that checkpoint in the folder.
MOCK_LOST=$late exits 3 "${long[@]}" -o named --compute opencl
blames error CL_OUT_OF_RESOURCES
exits 0 "${long[@]}" -o named --compute cpu
says 'train: going on from the checkpoint'
computed named cpu 'Mock <G0>:train processor:train,verify'
cmp named/manifest.json lost/manifest.json
