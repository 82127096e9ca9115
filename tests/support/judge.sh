# Running outside judges that are written for Python's unittest.
# shellcheck shell=bash

# judge_with MODULES FOLDER JUDGE...: skips the test unless Debian's Python has those modules.
judge_with() {
    local python=/usr/bin/python3 modules=$1 folder=$2
    shift 2
    if ! "$python" -c "import $modules" 2>/dev/null; then
        echo "skipped: needs python3 with $modules"
        exit 77
    fi
    cd "$SOURCE/tests/$folder" || exit
    "$python" -B -m unittest -v "$@"
}
