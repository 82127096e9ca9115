# What the tests of the program share: a scratch folder, a tiny design, and assertions.
# shellcheck shell=bash
set -Eeuo pipefail
export LC_ALL=C
scratch=$(mktemp -d)
background=
clean_up() {
    [[ -z $background ]] || kill -9 "$background" 2>/dev/null || true
    rm -rf "$scratch"
}
trap clean_up EXIT
trap 'echo "failed at ${BASH_SOURCE[0]}:$LINENO"' ERR
cd "$scratch"
fixture=$SOURCE/tests/store/format1
cp "$fixture"/{design.xml,shapes.csv,bar.png} .
chmod u+w ./*

fail() {
    echo "${BASH_SOURCE[-1]}:${BASH_LINENO[-2]}: $*"
    tail -n 40 out err
    exit 1
}

# exits STATUS ARGUMENT...: runs d2nnc, keeping what it prints in `out` and `err`.
exits() {
    local wanted=$1 status=0
    shift
    "$D2NNC" "$@" >out 2>err || status=$?
    ((status == wanted)) || fail "d2nnc $* gave $status, and not $wanted"
}

says() {
    grep -qE -- "$1" err || fail "no message like: $1"
}

prints() {
    grep -qE -- "$1" out || fail "no output like: $1"
}

# holds FILTER [FILE]: a jq filter is true of the file, or of what was printed.
holds() {
    jq -e "$1" "${2:-out}" >/dev/null || fail "not true of ${2:-the output}: $1"
}

same_plates() {
    local file
    for file in layer_01.stl layer_02.stl manifest.json; do
        cmp "$1/$file" "$2/$file" || fail "$file differs between $1 and $2"
    done
}

# as_process NAME: makes design.xml a design for "ideal", "print", "binary", "greyscale" or "slm".
as_process() {
    local -A elements=(
        [ideal]=''
        [print]='&'
        [binary]='<lithography n="1.72" k="0" thickness="2 mm" levels="4"/>'
        [greyscale]='<lithography n="1.72" k="0" thickness="2 mm" method="greyscale" curve="curve.csv"/>'
        [slm]='<slm pixels="32x24" pitch="0.4 mm" lut="lut.csv" correction="flatness.png" formats="png"/>'
    )
    cp -f --no-preserve=mode "$fixture"/{curve.csv,lut.csv,flatness.png} .
    sed "s|<print .*|${elements[$1]}|; s|<tolerances |&typical='no' |" "$fixture/design.xml" >design.xml
    [[ $1 != ideal ]] || sed -i '/<quantize/d' design.xml
}

# near FILTER FILE [SHARE]: a number that was printed is that of the file, to within the share.
near() {
    holds "($1) / $(jq "$1" "$2") - 1 | fabs <= ${3:-1e-4}"
}
