#!/bin/bash
# The commands that take a picture read it alike in every format, and on the training set's scale.
set -eu
# shellcheck source=../support/judge.sh
. "$SOURCE/tests/support/judge.sh"
judge_with 'numpy, PIL, scipy' data judge_commands
