#!/bin/bash
# NumPy opens model.d2nn, and finds the masks that the fabrication files hold.
set -eu
# shellcheck source=../support/judge.sh
. "$SOURCE/tests/support/judge.sh"
judge_with numpy store judge_model
