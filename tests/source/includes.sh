#!/bin/bash
# The folders include each other in one order, and no modules in a circle.
set -eu
# shellcheck source=../support/judge.sh
. "$SOURCE/tests/support/judge.sh"
judge_with graphlib source includes
