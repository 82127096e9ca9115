#!/bin/bash
# NumPy, Pillow, SciPy and h5py write data sets and decode pictures, and what is loaded must be what
# they meant.
set -eu
# shellcheck source=../support/judge.sh
. "$SOURCE/tests/support/judge.sh"
export DUMP=${DUMP:-$PWD/tests/data/dump}
judge_with 'numpy, PIL, scipy, h5py' data judge_arrays judge_csv judge_pictures judge_cameras \
    judge_matlab judge_depth judge_limits
