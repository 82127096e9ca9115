#!/usr/bin/env bash
# Under ulimit -v or -d, every run ends with a result or a clear error, and a signal ends it.
# shellcheck source=../cli/common.sh
. "$SOURCE/tests/cli/common.sh"

if [[ -n ${D2NNC_SANITIZED:-} || $(uname) != Linux ]]; then
    echo "skipped: needs Linux, and no sanitizers"
    exit 77
fi
unset OPENBLAS_NUM_THREADS OMP_NUM_THREADS

# capped FLAG MEGABYTES ARGUMENT...: sets `status`. A hang becomes a failure.
capped() {
    status=0
    (ulimit "$1" $(($2 * 1000)) && exec timeout -s KILL 120 "$D2NNC" "${@:3}" -q) >out 2>err ||
        status=$?
    ! grep -vE '^[^ ]+: (warning|error): |^ ' err || fail "a stray message under ulimit $*"
}

gives_result() {
    capped "$@"
    ((status == 0)) || fail "status $status under ulimit $*"
}

ends_clearly() {
    capped "$@"
    ((status == 0)) || { [[ $status == [13] ]] && grep -q 'error: .*memory' err; } ||
        fail "status $status under ulimit $*"
}

ends_clearly -v 100 design.xml -o solved -j4 --stop-after verify
sed -i 's|</design>|<verify model="thick"/>&|' design.xml
# The last two leave room for CBLAS.
for megabytes in 100 200 400 600 1200; do
    rm -rf built
    gives_result -v $megabytes design.xml -o built -j4 --stop-after verify
    gives_result -v $megabytes check design.xml
    gives_result -v $megabytes verify built -j1
    gives_result -v $megabytes run built bar.png
done
gives_result -d 100 design.xml -o data -j4 --stop-after verify
capped -v 200 design.xml -o crowd -j1024
((status == 3)) || fail "1024 threads gave status $status"
says 'error: .*memory'

# This one starts to fit somewhere in the range.
cat >large.xml <<'END'
<design version="1" name="large">
  <source frequency="0.4 THz"/>
  <data path="shapes.csv" validation="4" train-limit="8" test-limit="4"/>
  <layers count="2" pixels="300" pitch="0.4 mm" spacing="30 mm"/>
  <train epochs="1" batch="4"/>
</design>
END
statuses=
for ((megabytes = 100; megabytes <= 400; megabytes += 7)); do
    ((megabytes % 2)) && kernels=portable || kernels=
    D2NNC_KERNELS=$kernels ends_clearly -v $megabytes large.xml -o large -j$((1 + megabytes % 3))
    statuses+=$status
    ((status)) || break
done
[[ $statuses == [13]*0 ]] || fail "the statuses were $statuses, from 100 MB up"

(ulimit -v 200000 && exec "$D2NNC" design.xml -o long --set train.epochs=10000) >out 2>err &
background=$!
until grep -q '^train' err; do
    kill -0 $background
    sleep 0.05
done
kill -TERM $background
status=0
wait $background || status=$?
background=
((status == 143)) || fail "SIGTERM gave status $status"
