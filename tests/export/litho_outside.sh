#!/bin/bash
# KLayout, gdspy and Pillow read the masks, and must find the very depths that were asked for.
set -eu
python=/usr/bin/python3
if ! command -v klayout >/dev/null || ! "$python" -c 'import gdspy, numpy, PIL' 2>/dev/null; then
    echo "skipped: needs klayout, and python3 with gdspy, numpy and Pillow"
    exit 77
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
"$python" -B "$SOURCE/tests/export/litho_judge.py" "$PWD/tests/export/litho_tool" "$work"
