#!/usr/bin/env bash
# The manifest, the build sheet, report.json and `check` describe the train that was designed.
# shellcheck source=../cli/common.sh
. "$SOURCE/tests/cli/common.sh"

# train OPTICS: writes train.xml.
train() {
    cat >train.xml <<XML
<design name="train">
  <source wavelength="633 nm"/>
  <data path="shapes.csv" validation="6" train-limit="12" test-limit="6"/>
  <input size="0.2 mm"/>
  $1
  <train epochs="0"/>
</design>
XML
}

# sheet_has PATTERN: the sheet, with its line breaks and runs of spaces as one space.
sheet_has() {
    tr -s ' \n' ' ' <built/BUILD.txt | grep -E -- "$1" >/dev/null || fail "BUILD.txt lacks: $1"
}

train '<optics>
    <gap length="1 mm"/><gap length="2 mm" n="1.5" k="1e-7"/><gap length="1 mm"/>
    <layer pixels="16" pitch="16 um" surround="open"/>
    <gap length="20 mm"/><lens focal-length="20 mm" diameter="10 mm"/><gap length="20 mm"/>
    <aperture size="0.6 mm x 0.4 mm"/>
    <gap length="2.5 mm"/><mirror size="10 mm" reflectance="90%"/><gap length="2.5 mm"/>
    <layer pixels="20x12" pitch="24 um" modulation="amplitude" fixed="yes"/>
    <gap length="5 mm"/>
  </optics>
  <harden epochs="0"/><tolerances mirror-tilt="0.1 mrad" trials="2"/>'
exits 0 check train.xml
prints '^optics +2 layers, 1 lens, 1 aperture and 1 mirror, in a length of 54 mm$'
prints '^  Layer 2 +at 49 mm: 20 x 12 pixels of 24 µm, amplitude modulation, fixed$'
prints '^  Aperture 1 +[0-9]+ x [0-9]+ .* paraxial$'
exits 0 check train.xml --json
holds '[.planes[].type] == ["object", "layer", "aperture", "layer", "output"]'
holds '.planes[1].propagation == "exact" and .planes[3].number == 2'
cp out checked.json

exits 0 train.xml -o built -j 1
manifest=built/manifest.json
holds '[.optics[].type | select(. != "gap")] == ["layer", "lens", "aperture", "mirror", "layer"]' $manifest
holds '[.optics[].z * 1e4 | round] == [0, 10, 30, 40, 40, 240, 240, 440, 440, 465, 465, 490, 490]' $manifest
holds '.optics[0].n == 1 and (.optics[1] | .length == 0.002 and .n == 1.5 and .k == 1e-7)' $manifest
holds '.optics[5] | .focal_length == 0.02 and .diameter == 0.01' $manifest
holds '.optics[7].size == [0.0006, 0.0004] and .optics[9].reflectance == 0.9' $manifest
holds '.optics[11].layer == 2 and .optics[11].z == .layers[1].z' $manifest
holds '.layers[1] | .pixels == [20, 12] and .pitch == 24e-6 and .modulation == "amplitude" and .fixed' $manifest
holds '.layers[1].surround == null and .layers[0].surround == "open" and .layers[0].fixed == null' $manifest
clear=$(jq '.planes[1] | .samples[0] * .pitch[0]' checked.json)
holds ".layers[0].clear[0] | . > 16 * 16e-6 and (. / $clear - 1 | fabs) < 1e-9" $manifest
holds '.output.field_of_view.size[0] / (20 * 24e-6) - 1 | fabs < 1e-9' $manifest
holds ".planes == $(jq -c .planes checked.json)" built/report.json
holds '.tolerance.perfect == ["lens", "aperture"]' built/report.json
sheet_has 'Gap 2 1.000 1.000 2 mm of a medium n = 1.5, k = 1e-07 Gap 3 3.000 2.000 1 mm of air'
sheet_has "Layer 1 4.000 1.000 16 x 16 .* clear over $(jq -n "$clear * 1e6 | round / 1000") mm"
sheet_has 'Lens 1 24.000 20.000 focal length 20 mm diameter 10 mm Aperture 1 44.000 20.000'
sheet_has 'Mirror 1 46.500 2.500 .* Layer 2 49.000 2.500 .* Output plane 54.000 5.000'
sheet_has 'x at the detectors is reversed'
sheet_has 'takes every lens and aperture as perfect'
grep -q 'paraxial: .*Layer 1 to Aperture 1' built/report.html || fail "the page names no paraxial leg"

# A stack is described the same, however it was written.
train '<layers count="1" pixels="16" pitch="16 um" first="2 mm" last="3 mm"/>'
exits 0 train.xml -o short -j 1
train '<optics><gap length="2 mm"/><layer pixels="16" pitch="16 um"/><gap length="3 mm"/></optics>'
exits 0 train.xml -o long -j 1
cmp short/BUILD.txt long/BUILD.txt
holds "del(.files) == $(jq -c 'del(.files)' long/manifest.json)" short/manifest.json
holds '[.optics[].type] == ["gap", "layer", "gap"]' short/manifest.json
exits 0 check train.xml
prints '^layers +1 of 16 x 16 pixels of 16 µm, in a length of 5 mm$'
