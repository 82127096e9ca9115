#!/usr/bin/env bash
# Runs the examples of the README, the docs, the manual and examples/, at a tiny size.
set -eu
shopt -s nullglob
if ! command -v python3 >/dev/null; then
    echo "skipped: needs python3"
    exit 77
fi
if [[ -n ${D2NNC_SANITIZED:-} ]]; then
    echo "skipped: slow under the sanitizers, which other tests take through the same commands"
    exit 77
fi
exec python3 -B "$SOURCE/tests/docs/examples.py" "$SOURCE"/*.md "$SOURCE"/docs/*.md \
    "$SOURCE"/man/*.[15] "$SOURCE"/examples/*.xml "$SOURCE"/examples/*/*.xml
