#!/usr/bin/env bash
# The examples of libd2nnc(3) and d2nnc(1), against an installed copy.
# shellcheck source=common.sh
. "$SOURCE/tests/cli/common.sh"

build=${D2NNC%/*}
MAKEFLAGS='' make -s -C "$build" install DESTDIR="$scratch/root" >out 2>err || fail "no installation"
installed() {
    find "$scratch/root" -path "*/$1" | grep . || fail "$1 is not installed" >&2
}
for file in man1/d2nnc.1 man3/libd2nnc.3 completions/d2nnc; do
    installed $file >/dev/null
done
pc=$(installed pkgconfig/d2nnc.pc)
library=$(installed libd2nnc.so)
D2NNC=$(installed bin/d2nnc)
D2NNC_HOME=$(installed share/d2nnc)
export D2NNC_HOME LD_LIBRARY_PATH=${library%/*}

nm -D --defined-only "$library" | awk '$2 == "T" && $3 !~ /^(d2nnc)?_/' >out
[[ ! -s out ]] || fail "the library exports private names"

# Without its module, the program would say that it cannot load MPI.
if grep -q 'define HAVE_MPI 1' "$build/config.h" && command -v mpirun >/dev/null; then
    ASAN_OPTIONS=detect_leaks=0 mpirun --allow-run-as-root --host localhost --oversubscribe -np 2 \
        --mca pml ob1 --mca btl self,vader "$D2NNC" --version </dev/null >out 2>err ||
        fail "the installed program does not run on ranks"
fi

examples() {
    sed -n '/^\.Bd -literal/,/^\.Ed/{/^\.[BE]d/d; s/\\e/\\/g; p}' "$SOURCE/man/$1"
}

examples libd2nnc.3 >example.c
read -ra compiler <<<"$EXAMPLE_CC"
flags=$(pkg-config --define-variable=libdir="${library%/*}" \
    --define-variable=includedir="$(dirname "$(installed include/d2nnc)")" --cflags --libs "$pc")
read -ra flags <<<"$flags"
"${compiler[@]}" -Wall -Wextra -Werror example.c "${flags[@]}" -o example
./example design.xml made >out 2>err || fail "the example failed"
prints '^verified at [0-9.]+%$'
holds '.layers | length == 3' made/manifest.json

# The tiny design stands in for the template, which takes minutes.
cp bar.png shirt.png
while read -ra words; do
    if [[ ${words[1]} == init ]]; then
        exits 0 init "${words[2]}"
        cp out template.xml
        exits 0 check template.xml
    else
        exits 0 "${words[@]:1}"
    fi
done < <(examples d2nnc.1)
[[ -s coarse/layer_01.stl && -s sweep/sweep.svg && -s layers/run/shirt_scan.csv ]] ||
    fail "the manual's examples did not all run"
