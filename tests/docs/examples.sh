#!/usr/bin/env bash
# Runs the examples of the README, the docs, the manual and examples/, at a tiny size.
set -eu
shopt -s nullglob
if ! command -v python3 >/dev/null; then
    echo "skipped: needs python3"
    exit 77
fi
# The papers' many designs are alike, and slow under the sanitizers.
papers=("$SOURCE"/examples/*/*.xml)
[[ -z ${D2NNC_SANITIZED:-} ]] || papers=()
exec python3 -B "$SOURCE/tests/docs/examples.py" "$SOURCE"/*.md "$SOURCE"/docs/*.md \
    "$SOURCE"/man/*.[15] "$SOURCE"/examples/*.xml ${papers[@]+"${papers[@]}"}
