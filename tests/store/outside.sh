#!/bin/bash
# NumPy opens model.d2nn, and finds the masks that the fabrication files hold.
set -eu
python=/usr/bin/python3
if ! "$python" -c 'import numpy' 2>/dev/null; then
    echo "skipped: needs python3 with numpy"
    exit 77
fi
cd "$SOURCE/tests/store"
"$python" -B -m unittest -v judge_model
