#!/bin/bash
# NumPy and SciPy write masks, read the arrays that come out, and simulate the fields on their own.
set -eu
python=/usr/bin/python3
if ! "$python" -c 'import numpy, PIL, scipy' 2>/dev/null; then
    echo "skipped: needs python3 with numpy, Pillow and SciPy"
    exit 77
fi
cd "$SOURCE/tests/masks"
"$python" -B -m unittest -v judge_import judge_arrays judge_fields
