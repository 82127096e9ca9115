#!/usr/bin/env bash
# A hardened compile of each process gives the processor's figures on an OpenCL device.
# shellcheck source=../cli/common.sh
. "$SOURCE/tests/cli/common.sh"
# shellcheck source=common.sh
. "$SOURCE/tests/gpu/common.sh"

# process, the last pass, and errors besides the design's own
while read -r process last errors; do
    as_process "$process"
    sed -i "s|<tolerances |&$errors |" design.xml
    # One process is enough for the full-wave model, which is slow on PoCL.
    [[ $process != binary && $process != greyscale ]] ||
        sed -i 's|</design>|<verify model="thick"/>&|' design.xml
    for device in cpu opencl; do
        exits 0 design.xml -o "$process-$device" -j1 --compute "$device" --stop-after "$last"
    done
    holds '.stages.harden.trained_samples > 0 and (.compute.devices | map(.kind)) == ["opencl"]' \
        "$process-opencl/report.json"
    alike "$process-opencl" "$process-cpu"
done <<'TABLE'
ideal     tolerance
print     verify    height="20 um" tilt="1 deg"
binary    verify    overlay="20 um" etch-depth="2%"
greyscale verify    height-scale="2%"
slm       verify    rotation="1 deg" detector-noise="0.01%"
TABLE
