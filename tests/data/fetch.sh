#!/bin/bash
# d2nnc-fetch, against local folders.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
script=$SOURCE/scripts/d2nnc-fetch
sample=$SOURCE/datasets/fashion-sample
export D2NNC_DATA="$work/data sets"

# expect STATUS WORDS FOLDER ARGUMENT...
expect() {
    local status=0
    sh "$script" --from "${@:3}" >"$work/said" 2>&1 || status=$?
    if [[ $status != "$1" ]] || ! grep -qF -- "$2" "$work/said"; then
        echo "wanted status $1 and \"$2\" from ${*:3}, but got status $status and:"
        cat "$work/said"
        exit 1
    fi
}

expect 2 'neither an option nor a data set' "$sample" cifar
expect 3 'cannot get' "$work/nowhere" mnist
expect 1 'wrong checksum' "$sample" fashion-mnist
[[ -z $(find "$D2NNC_DATA" -mindepth 2) ]]

# fetch_whole NAME FOLDER
fetch_whole() {
    if [[ ! -d $2 ]]; then
        echo "skipped $1: there is no $2"
        return
    fi
    expect 0 "$1 is in" "$2" "$1"
    diff -r "$2" "$D2NNC_DATA/$1"
    echo damage >>"$D2NNC_DATA/$1/t10k-labels-idx1-ubyte.gz"
    expect 0 t10k-labels "$2" "$1"
    [[ $(grep -c fetching "$work/said") == 1 ]]
    diff -r "$2" "$D2NNC_DATA/$1"
}
fetch_whole fashion-mnist /usr/share/datasets/fashion-mnist
fetch_whole mnist "$SOURCE/../shared/data/mnist"

if ! command -v unzip >/dev/null || ! command -v curl >/dev/null || [[ ! -x /usr/bin/python3 ]]; then
    echo "skipped emnist-balanced: needs unzip, curl and python3"
    exit
fi
# A stand-in for NIST's archive is refused, and is unpacked by a copy of the script that has its sum.
mkdir "$work/gzip"
cp "$sample/t10k-labels-idx1-ubyte.gz" "$work/gzip/emnist-balanced-test-labels-idx1-ubyte.gz"
cp "$sample/t10k-labels-idx1-ubyte.gz" "$work/gzip/emnist-digits-test-labels-idx1-ubyte.gz"
/usr/bin/python3 -m zipfile -c "$work/gzip.zip" "$work/gzip"
expect 1 'wrong checksum' "file://$work" emnist-balanced
sum=$(sha256sum <"$work/gzip.zip")
sed "/ gzip.zip \\\\/{n;s/[0-9a-f]\{64\}/${sum%% *}/;}" "$script" >"$work/fetch"
script=$work/fetch
expect 0 'emnist-balanced is in' "file://$work" emnist-balanced
[[ $(ls "$D2NNC_DATA/emnist-balanced") == emnist-balanced-test-labels-idx1-ubyte.gz ]]
expect 0 'emnist-balanced is in' "$work/nowhere" emnist-balanced
