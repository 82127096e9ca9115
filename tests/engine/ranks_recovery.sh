#!/usr/bin/env bash
# An error, a signal or death on one rank ends them all, and the work goes on from there.
# shellcheck source=ranks_common.sh
. "$SOURCE/tests/engine/ranks_common.sh"

on_ranks 2 0 "$build/tests/engine/ranks_tool" fail design.xml layers.count=1
cat out

on_ranks 3 1 "$D2NNC" design.xml -o wrong --set layers.count=-1
says_once 'error:'
on_ranks 2 2 "$D2NNC" design.xml --no-such-option
says_once 'no-such-option'

# start COUNT: a long compile, in which rank N leaves its process's number in pid.N.
start() {
    rm -f pid.*
    : >err
    # shellcheck disable=SC2016
    "${launch[@]}" -np "$1" bash -c 'echo $$ >"pid.$OMPI_COMM_WORLD_RANK"; exec "$@"' rank \
        "$D2NNC" design.xml -o long -j1 --set train.epochs=10000 </dev/null >out 2>err &
    background=$!
    until grep -q '^train ' err; do
        kill -0 "$background" || fail "it ended by itself"
        sleep 0.05
    done
}

# stop SIGNAL RANK STATUS
stop() {
    local status=0
    kill "-$1" "$(<"pid.$2")"
    wait "$background" || status=$?
    background=
    ((status == $3)) || fail "$1 to rank $2 gave status $status"
}

start 3
stop TERM 2 143
says_once 'interrupted; the same command goes on'
for rank in 1 0; do
    start 2
    says_once 'going on from the checkpoint'
    stop KILL "$rank" 137
done
start 2
says_once 'going on from the checkpoint'
stop INT 0 130
says_once 'interrupted; the same command goes on'
