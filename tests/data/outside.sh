#!/bin/bash
# NumPy, Pillow, SciPy and h5py write data sets and decode pictures, and what is loaded must be what
# they meant.
set -eu
python=/usr/bin/python3
if ! "$python" -c 'import numpy, PIL, scipy, h5py' 2>/dev/null; then
    echo "skipped: needs python3 with numpy, Pillow, SciPy and h5py"
    exit 77
fi
export DUMP=${DUMP:-$PWD/tests/data/dump}
cd "$SOURCE/tests/data"
"$python" -B -m unittest -v judge_arrays judge_csv judge_pictures judge_cameras judge_matlab \
    judge_limits
