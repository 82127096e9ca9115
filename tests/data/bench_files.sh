#!/bin/bash
# The commands that take a picture read it alike in every format, and on the training set's scale.
set -eu
python=/usr/bin/python3
if ! "$python" -c 'import numpy, PIL, scipy' 2>/dev/null; then
    echo "skipped: needs python3 with numpy, Pillow and SciPy"
    exit 77
fi
cd "$SOURCE/tests/data"
"$python" -B -m unittest -v judge_commands
