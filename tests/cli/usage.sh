#!/usr/bin/env bash
# The command line: its mistakes, its help, and the commands that compile nothing.
# shellcheck source=common.sh
. "$SOURCE/tests/cli/common.sh"

while IFS='|' read -r arguments message; do
    read -ra words <<<"$arguments"
    exits 2 "${words[@]}"
    says "$message"
    [[ ! -s out && ! -e layers ]] || fail "d2nnc $arguments did something"
done <<'TABLE'
|no design was given
design.xml|missing
design.xml -o|needs a value
design.xml -o --force|needs a value
design.xml -o layers --fast|no option --fast
design.xml -o layers --fo|no option --fo; did you mean --force\?
design.xml --out=layers|did you mean --output\?
design.xml -o layers --s x|no option --s$
design.xml -o layers -quiet|no option -quiet
design.xml --output=|needs a value
design.xml -o layers --quiet=1|--quiet takes no value
design.xml -o layers -j 0|whole number
design.xml -o layers -j2x|whole number
design.xml -o layers -j 99999|1 to 1024
design.xml -o layers --memory 512|with its unit
design.xml -o layers --memory=-1G|with its unit
design.xml -o layers --json=yes|takes no value
design.xml -o layers --stop-after paint|no pass "paint"
design.xml -o layers --set layers.count|has no value
design.xml -o layers --set layers.pitch=0.4 mm|"mm" is one word too many
chek design.xml|neither a command nor a design
verify layers --force|verify does not take --force
run layers|missing
init laser|thz, slm or litho
materials veroblackplus 750|with its unit
sweep design.xml -o layers|missing
sweep design.xml -o layers --vary layers.count|has no values
sweep design.xml -o layers --vary layers.count=1,1|comes twice
sweep design.xml -o layers --vary layers.count=1 --vary layers.count=2|varied twice
TABLE

exits 0 --version
prints '^d2nnc [0-9]+\.[0-9]+'
exits 0 --help
[[ $(wc -L <out) -le 80 ]] || fail "the help is wider than 80 columns"
grep -oE -- '--[a-z-]+' out | while read -r option; do
    grep -q -- "Fl ${option#-}" "$SOURCE/man/d2nnc.1" || fail "$option is not in the manual"
done
if [[ -w /dev/full ]]; then
    "$D2NNC" init thz >/dev/full 2>err && fail "a full disk went unnoticed"
    says 'cannot write to standard output'
fi

exits 0 materials
prints '^  veroblackplus '
exits 0 materials veroblackplus 0.4THz --json
holds '.n == 1.7227 and (.turn_height - 1.037e-3 | fabs) < 1e-6'
exits 1 materials veroblackplus 633nm
exits 1 materials veroblackplos
says veroblackplus

exits 0 check --json -j1 -- design.xml
holds '.status == 0 and .estimate.seconds > 0 and .estimate.bytes > 0 and .estimate.threads == 1'
holds '.data.classes == ["bar", "block", "post"]'
POSIXLY_CORRECT=1 exits 0 check design.xml --json --memory 500MB -qj 1
holds '.estimate.allowed_bytes == 5e8 and .estimate.threads == 1'
exits 1 design.xml -o layers --memory 1K
says '^design.xml:[0-9]+: error: .*needs at least .* --memory allows 1 KiB'
[[ ! -e layers ]] || fail "a refused design made its folder"

# completes WORDS EXPECTED
completes() {
    read -ra COMP_WORDS <<<"$1"
    COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
    _d2nnc "$D2NNC" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}" || true
    [[ ${COMPREPLY[*]} == "$2" ]] || fail "\"$1\" completes to \"${COMPREPLY[*]}\""
}
set +e # compgen fails when nothing matches
trap - ERR
# shellcheck source=../../src/cli/completion.bash
. "$SOURCE/src/cli/completion.bash"
completes 'd2nnc tol' tolerance
completes 'd2nnc des' design.xml
completes 'd2nnc design.xml --st' --stop-after
completes 'd2nnc design.xml --stop-after q' quantize
completes 'd2nnc init l' litho
completes 'd2nnc materials verob' veroblackplus
completes 'd2nnc run layers b' bar.png
