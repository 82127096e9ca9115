# What the scripts that need OpenCL share. They come after cli/common.sh.
# shellcheck shell=bash
exits 0 --compute list --json
if ! jq -e '.devices | length > 1' out >/dev/null; then
    echo "skipped: there is no OpenCL device"
    exit 77
fi
# Our own cache starts empty, and PoCL keeps its.
export POCL_CACHE_DIR=${POCL_CACHE_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/pocl/kcache}
export XDG_CACHE_HOME=$PWD/cache

use_mock() {
    if ! cc -O1 -shared -fPIC -o mock.so "$SOURCE/tests/gpu/mock_opencl.c" \
        -Wl,--no-as-needed -l:libOpenCL.so.1 -ldl; then
        [[ $(uname) != Linux ]] || exit 1
        echo "skipped: the mock driver needs Linux"
        exit 77
    fi
    export D2NNC_OPENCL=$PWD/mock.so
}

# Its trials would take long, so auto takes a GPU for it; and it is stopped before them.
cat >long.xml <<'END'
<design version="1" name="long">
  <source frequency="0.4 THz"/>
  <data path="shapes.csv" validation="12"/>
  <input size="12.8 mm"/>
  <layers count="2" pixels="40" pitch="0.4 mm" spacing="10 mm"/>
  <detectors size="1.6 mm"/>
  <train epochs="2" batch="20" coarse="no" whiten="no"/>
  <harden epochs="0"/>
  <tolerances lateral="0.2 mm" trials="100000"/>
</design>
END
# shellcheck disable=SC2034
long=(long.xml -j1 --stop-after verify)

# The launches that the mock has counted.
launches() {
    sed -n 's/^mock: closed after \([0-9]*\) .*/\1/p' err | head -n 1
}

# computed FOLDER KIND DEVICES: the report's kind, and its devices as "NAME:PASS,PASS NAME:PASS".
computed() {
    holds ".compute.kind == \"$2\"" "$1/report.json"
    holds "[.compute.devices[] | .name + \":\" + (.passes | join(\",\"))] | join(\" \") == \"$3\"" \
        "$1/report.json"
}

# alike FOLDER OTHER: the two have trained as long, and their figures agree.
alike() {
    jq -se 'map([.stages[] | (.trained_samples, .accuracy, .delivered, .curve[]?.loss) | numbers] +
                [.samples[].readings | add] + [.tolerance.mean | numbers]) |
            (.[0] | length > 4) and (map(length) | unique | length == 1) and
            (transpose | all((.[0] - .[1] | fabs) <= 1e-3 * .[0]))' \
        "$1/report.json" "$2/report.json" >/dev/null || fail "the figures of $1 and $2 differ"
}
