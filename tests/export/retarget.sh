#!/usr/bin/env bash
# A model trained for one process starts another, and the manual's examples are valid.
# shellcheck source=masks_common.sh
. "$SOURCE/tests/export/masks_common.sh"

manual_examples slm.md lut.csv
rm example[0-9]*
manual_examples lithography.md curve.csv

design '<slm pixels="64x48" pitch="8 um" bits="8"/>'
exits 0 design.xml -o frames -j1 --json
holds '.stages.verify.accuracy > 0.9'

# With no training at all, only the model that it starts from can make a build right.
untrained=(-j1 --json --set train.epochs=0 --set quantize.epochs=0)
design '<lithography n="1.46" thickness="0.1 mm" levels="16" kit="yes"/>'
exits 0 design.xml -o blank "${untrained[@]}"
holds '.stages.verify.accuracy < 0.7'
exits 0 design.xml -o binary --from frames/model.d2nn "${untrained[@]}"
holds '.stages.verify.accuracy > 0.9'
holds '.process == "lithography" and (.layers[1].masks | length) == 4' binary/manifest.json
[[ -s binary/layer_02.gds && -s binary/kit/object_03.gds ]] || fail "masks are missing"

design '<lithography n="1.6" thickness="0.1 mm" method="greyscale" curve="curve.csv"/>'
exits 0 design.xml -o greyscale --from binary/model.d2nn -j1 --json --set train.epochs=1
holds '.stages.train.trained_samples > 0 and .stages.verify.accuracy > 0.9'

# Another view or tone of the same wafer trains nothing, and verifies the same.
before=$(jq .stages.verify.delivered binary/report.json)
cp binary/layer_01.gds plain.gds
design '<lithography n="1.46" thickness="0.1 mm" levels="16" tone="protected" mirror="yes"/>'
exits 0 design.xml -o binary --from frames/model.d2nn "${untrained[@]}"
holds ".stages | .train.reused and .quantize.reused and
    (.verify.delivered / $before - 1 | fabs) < 1e-4"
if cmp -s plain.gds binary/layer_01.gds; then
    fail "the masks are the old ones"
fi

exits 1 design.xml -o other --from frames/model.d2nn --set layers.pixels=20
says 'has 2 layers of 27x18 pixels'
