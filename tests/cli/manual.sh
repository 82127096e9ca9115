#!/usr/bin/env bash
# d2nnc(1) has a heading for each command and option of --help, and the real limit on threads.
# shellcheck source=common.sh
. "$SOURCE/tests/cli/common.sh"

page=$SOURCE/man/d2nnc.1
exits 0 --help
commands=$(sed -n 's/^  d2nnc \([a-z][a-z]*\) .*/Cm \1/p' out)
options=$(sed -n 's/^  \(-., \|    \)-\(-[a-z-]*\).*/Fl \2/p' out)
[[ $commands == *sweep* && $options == *threads* ]] || fail "the help was not understood"
while read -r heading; do
    grep -qE "^\.It (.* )?$heading( |\$)" "$page" || fail "no heading for $heading"
done <<<"$commands"$'\n'"$options"

most=$(sed -n 's/^The number of threads, from 1 to \([0-9]*\)\.$/\1/p' "$page")
exits 0 check design.xml -j "$most"
prints "$most threads"
exits 2 check design.xml -j $((most + 1))
