#!/usr/bin/env bash
# What a lab changes while aligning an SLM gives new frames with no training, and Pillow finds the
# same masks in them.
if ! /usr/bin/python3 -c 'import numpy, PIL' 2>/dev/null; then
    echo "skipped: needs python3 with numpy and Pillow"
    exit 77
fi
# shellcheck source=masks_common.sh
. "$SOURCE/tests/export/masks_common.sh"

judge() {
    /usr/bin/python3 -B "$SOURCE/tests/export/slm_judge.py" "$@"
}

# panel ATTRIBUTES [PLACES]
panel() {
    design "<slm pixels=\"130x70\" pitch=\"8 um\" kit=\"yes\" fold=\"own\" $1>${2-}</slm>"
}

# realigned NAME: compiles in a copy of the first build.
realigned() {
    cp -r first "$1"
    exits 0 design.xml -o "$1" -j1 --json
    holds '.stages | .train.reused and .quantize.reused and (.emit.reused | not)'
    if cmp -s first/frame_01.bmp "$1/frame_01.bmp"; then
        fail "$1 has the old frame"
    fi
    judge same first "$1"
    judge kit "$1"
}

# first_build: also a second time, which must give the same bytes.
first_build() {
    rm -rf first again
    exits 0 design.xml -o first -j1
    exits 0 design.xml -o again -j1
    cmp first/manifest.json again/manifest.json
    judge kit first
}

judge map flatness.bmp 130 70 224
correction='correction="flatness.bmp" correction-wrap="224"'
shared='<place layer="1" x="3" y="1" flip="y"/><place layer="2" x="71" y="30" flip="x"/>'
carriers='<place layer="1" x="3" y="1" carrier="4,0"/>
    <place layer="2" x="71" y="30" flip="xy" carrier="-5,7"/>'

linear='bits="8" grey-2pi="210" sign="falling" formats="bmp,png,csv"'
panel "$linear"
first_build
panel "$linear" '<place layer="1" x="0" y="34"/>'
realigned moved
panel "$linear" "$shared"
realigned flipped
[[ ! -e flipped/frame_02.bmp ]] || fail "a frame that is no longer used stays"
for build in moved flipped; do
    holds ".stages.verify.predictions == $(jq -c .stages.verify.predictions first/report.json)" \
        "$build/report.json"
done
panel "$linear $correction"
realigned corrected
grep -q 'correction IS in the frames' corrected/BUILD.txt
panel "$linear $correction" "$carriers"
realigned tilted

printf 'grey;phase (deg)\r\n0;0\r\n400;125,5\r\n800;290\r\n1023;400\r\n' >table.csv
deep='bits="10" lut="table.csv" formats="santec,png,csv"'
panel "$deep"
first_build
panel "$deep $correction" "$carriers"
realigned santec

# A preset's frames are in the format that its panel loads, at the depth that the design gives.
# loads ATTRIBUTES PACKING
loads() {
    design "<slm $1 pixels=\"130x70\" kit=\"yes\"/><tolerances typical=\"no\"/>"
    rm -rf preset
    exits 0 design.xml -o preset -j1 --stop-after verify
    holds ".layers[0] | .file == \"frame_01.bmp\" and .packing == $2" preset/manifest.json
    judge kit preset
    exits 0 verify preset
}
loads 'device="santec-slm-200"' '"santec"'
loads 'device="santec-slm-200" bits="8"' null
loads 'device="meadowlark-1920x1200" bits="10"' '"meadowlark"'
loads 'device="meadowlark-1920x1200"' null

# colours MASKS ATTRIBUTES: for light of 532 and 633 nm.
colours() {
    panel "$2"
    sed -i "s|<source .*|<source masks='$1'><channel wavelength='532 nm'/><channel wavelength='633 nm'/></source>|" design.xml
}
colours shared ''
exits 1 check design.xml
says 'one calibration cannot serve'
colours separate 'grey-2pi="210"'
exits 1 check design.xml
colours separate "grey-2pi='200, 240' $correction"
exits 1 check design.xml
says 'wraps at one wavelength'
colours separate 'grey-2pi="200, 240"'
exits 0 design.xml -o colours -j1
holds '[.layers[] | .grey_2pi, .levels] == [200, 200, 200, 200, 240, 240, 240, 240]' colours/manifest.json
exits 0 verify colours

# A turn that grows with the wavelength is a fixed optical path, which is what a folder with one
# calibration is verified with. Any other turn must show in the readings.
colours shared 'grey-2pi="133, 158.25"'
exits 0 design.xml -o shared -j1
readings() {
    sed -i "s/grey-2pi=\"[^\"]*\"/grey-2pi=\"$1\"/" shared/resolved.xml
    exits 0 verify shared --json
    jq -c '.stages.verify.mean_readings | flatten | map(. * 1e5 | round)' out
}
[[ $(readings '133, 158.25') == "$(readings 133)" ]] || fail "a fixed path is simulated otherwise"
[[ $(readings '133, 180') != "$(readings 133)" ]] || fail "the second turn is not simulated"

exits 0 "$SOURCE/examples/hologram.xml" -o hologram -j1 --set slm.kit=yes --set slm.pixels=300x260 \
    --set tolerances.typical=no
judge hologram hologram

panel "$linear" '<place layer="1" x="3" y="1"/><place layer="2" x="56" y="30"/>'
exits 1 design.xml -o refused
says 'layer 2 overlaps layer 1'
