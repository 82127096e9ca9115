#!/usr/bin/env bash
# A CBLAS is found without pkg-config. Threads take turns in a serial one, and in no other.
# shellcheck source=../cli/common.sh
. "$SOURCE/tests/cli/common.sh"

name=$(sed -n 's/^#define CBLAS_LIBRARY "\(.*\)"/\1/p' "$(dirname "$D2NNC")/config.h")
if [[ $name == */* || $(uname) != Linux ]]; then
    echo "skipped: needs a CBLAS that the loader finds through LD_LIBRARY_PATH"
    exit 77
fi
mkdir mock fedora
cc -O1 -shared -fPIC -o "mock/$name" "$SOURCE/tests/host/mock_cblas.c"

cp "mock/$name" fedora/libflexiblas.so.3
find_cblas() {
    PKG_CONFIG=false "$SOURCE/scripts/find-cblas" "$@" >out 2>err
}
LD_LIBRARY_PATH=$PWD/fedora find_cblas
prints '^lib(flexiblas.so.3|openblasp.so.0)$'
find_cblas libm.so.6 "$PWD/mock/$name"
prints "/mock/$name\$"
! find_cblas libm.so.6 || fail "a library without CBLAS was taken"

# Many small images are scored by matrix products.
awk 'BEGIN { for (row = 0; row < 4000; row++) {
    printf "%d", row % 2
    for (cell = 1; cell <= 16; cell++) printf ",%d", (row * cell * cell + row / cell) % 256
    print "" } }' >many.csv
cat >many.xml <<'END'
<design version="1" name="many">
  <source frequency="0.4 THz"/>
  <data path="many.csv" train-limit="16" validation="2000" test-limit="20"/>
  <layers count="1" pixels="16" pitch="0.8 mm" spacing="15 mm"/>
  <train epochs="1"/>
</design>
END
export LD_LIBRARY_PATH=$PWD/mock${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} OPENBLAS_NUM_THREADS=8
THREADING=1 exits 0 many.xml -o threaded -j4 -q --stop-after emit
says 'mock: loaded for 1 threads'
says 'mock: entered twice'
THREADING=0 exits 0 many.xml -o serial -j4 -q --stop-after emit
! grep -E 'mock: (entered twice|set to)' err || fail "the serial library was misused"
cmp threaded/manifest.json serial/manifest.json

: >"mock/$name"
exits 0 many.xml -o without -q --stop-after emit
says "warning: cannot load $name"
