#!/bin/bash
# NumPy and SciPy write masks, read the arrays that come out, and simulate the fields on their own.
set -eu
# shellcheck source=../support/judge.sh
. "$SOURCE/tests/support/judge.sh"
judge_with 'numpy, PIL, scipy' masks judge_import judge_arrays judge_fields judge_trains
