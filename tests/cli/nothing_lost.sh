#!/usr/bin/env bash
# Signals, a disk that fills, other people's files, and two runs at once.
# shellcheck source=common.sh
. "$SOURCE/tests/cli/common.sh"

endless=(design.xml -o endless -j1 --set train.epochs=10000 --set train.batch=1)

start_endless() {
    : >progress
    "$D2NNC" "${endless[@]}" >/dev/null 2>progress &
    background=$!
    until grep -q '^train ' progress; do
        kill -0 "$background" || fail "it ended by itself: $(<progress)"
        sleep 0.02
    done
}

# stop_endless SIGNAL STATUS
stop_endless() {
    local status=0
    kill "-$1" "$background"
    wait "$background" || status=$?
    background=
    ((status == $2)) || fail "$1 gave status $status"
}

start_endless
exits 3 "${endless[@]}"
says 'another d2nnc is writing'
stop_endless INT 130
grep -q 'the same command goes on' progress || fail "no word of resuming"
holds '.stages == {}' endless/report.json
for signal in KILL:137 TERM:143; do
    start_endless
    grep -q 'going on from the checkpoint' progress || fail "it started afresh"
    stop_endless "${signal%:*}" "${signal#*:}"
done
truncate -s -1 endless/.d2nnc/checkpoint
start_endless
grep -q 'not a whole checkpoint' progress || fail "a damaged checkpoint went unnoticed"
stop_endless KILL 137

exits 0 design.xml -o whole -j1 -q
[[ ! -s out ]] || fail "-q printed a summary"

# The model fits under this limit on a file's size, and a plate does not.
(
    ulimit -f 24
    exits 3 design.xml -o full -j1
)
says 'full/layer_01.stl: error: cannot write'
[[ ! -e full/layer_01.stl && ! -e full/manifest.json ]] || fail "part of a build is left"
exits 0 design.xml -o full -j1 --json
holds '.stages.harden.reused'
same_plates whole full

mkdir -p shared/kit
for name in notes.txt layer_03.stl kit/mine.stl layer_02.stl report.html; do
    echo mine >"shared/$name"
done
exits 1 design.xml -o shared -j1 --force
says 'shared/layer_02.stl: error: d2nnc did not write'
says 'shared/report.html: error: d2nnc did not write'
[[ ! -e shared/model.d2nn ]] || fail "it trained before it looked"
mv shared/layer_02.stl shared/report.html .
exits 0 design.xml -o shared -j1
exits 0 design.xml -o shared -j1 --set layers.count=1
[[ ! -e shared/layer_02.stl ]] || fail "a plate of the earlier build stays"
[[ $(cat shared/{notes.txt,layer_03.stl,kit/mine.stl} layer_02.stl report.html | uniq) == mine ]] ||
    fail "someone else's file was changed"

cp whole/resolved.xml before.xml
exits 1 whole/resolved.xml -o whole --set layers.count=1
says 'this input would be overwritten'
cmp before.xml whole/resolved.xml

truncate -s -9 whole/model.d2nn
exits 1 verify whole
says 'checksum'
exits 0 design.xml -o whole -j1
says 'nothing is reused'
same_plates whole full
