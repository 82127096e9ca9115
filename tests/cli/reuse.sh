#!/usr/bin/env bash
# Each change repeats just the passes that depend on it.
# shellcheck source=common.sh
. "$SOURCE/tests/cli/common.sh"

# runs PASSES ARGUMENT...: a compile with the arguments runs those passes, and reuses the rest.
runs() {
    local wanted=$1 ran
    shift
    exits 0 design.xml -o layers -j1 --json "$@"
    ran=$(jq -r '.stages + {tolerance} | with_entries(select(.value.reused == false)) |
        keys_unsorted | join(" ")' out)
    [[ $ran == "$wanted" ]] || fail "with $* it ran \"$ran\", and not \"$wanted\""
}

# after_base PASSES ARGUMENT...: the same, in a copy of the finished folder.
after_base() {
    rm -r layers
    cp -r base layers
    runs "$@"
}

all='train quantize harden emit verify tolerance'
runs train --stop-after train
holds '.stages | keys == ["train"]' layers/report.json
[[ ! -e layers/manifest.json ]] || fail "a manifest before emit"
runs 'quantize harden emit' --stop-after emit
runs 'verify tolerance'
cp -r layers base
runs ''
runs '' --set layers.pitch=800um --memory 1G
runs "$all" --force
same_plates base layers

after_base tolerance --set tolerances.trials=5
after_base 'verify tolerance' --set verify.samples=5
after_base 'harden emit verify tolerance' --set tolerances.lateral=0.4mm
after_base 'quantize harden emit verify tolerance' --set quantize.epochs=0
after_base "$all" --set augment.shift=5%
after_base "$all" --set design.seed=2
cmp -s base/layer_01.stl layers/layer_01.stl && fail "the seed changes nothing"

after_base 'emit verify' --set print.formats=stl,png
[[ -s layers/layer_01.png ]] || fail "no height map"
runs 'emit verify'
[[ ! -e layers/layer_01.png ]] || fail "a height map that is no part of the build stays"

# A new test set scores the models again, and trains nothing.
after_base 'verify tolerance' --set data.test-limit=4
holds '.stages.train.test_samples == 4'

# Verification reads the files, and a compile puts them right.
after_base ''
cp layers/layer_01.stl layers/layer_02.stl
exits 0 verify layers --json
says 'layer_02.stl has been altered'
holds '.altered_files == ["layer_02.stl"]'
holds ".stages.verify.delivered != $(jq .stages.verify.delivered base/report.json)"
rm layers/layer_01.stl
exits 1 verify layers
runs 'emit verify tolerance'
same_plates base layers

# An analysis under other errors changes the report, and nothing that a compile reuses.
exits 0 tolerance layers --set tolerances.lateral=2mm
holds '.tolerance.errors.lateral == 2e-3' layers/report.json
runs ''
holds '.tolerance.errors.lateral == 2e-4' layers/report.json

# The resolved design is the same design, from its own folder or in a copy without the ledger.
mkdir copy
cp layers/*.* copy
exits 0 copy/resolved.xml -o copy --json
holds '[.stages[].reused] | all'

# --from takes the masks over, and is itself reused, even from the output folder.
exits 0 design.xml -o retargeted --from base --set train.epochs=0 --stop-after train --json
holds '.stages.train.accuracy > 0.9'
exits 0 design.xml -o retargeted --set train.epochs=0 --stop-after train --json
holds '.stages.train.accuracy < 0.8'
runs "$all" --from layers
runs '' --from layers

# A head is part of what is trained, and is written beside the plates.
after_base "$all" --set head.type=fc
holds '.output.head == "head.onnx" and .files["head.onnx"].bytes > 0' layers/manifest.json
runs '' --set head.type=fc
runs "$all" --set head.type=fc --set head.stages=2

# On a modulator, moving or flipping a layer, or adding a correction, trains nothing.
on_panel() {
    sed "s|<print .*|<slm pixels='16' pitch='0.8 mm' bits='8' $1>$2</slm>|" "$fixture/design.xml" >design.xml
}
second='<place layer="2" frame="2" x="0" y="0"/>'
on_panel '' ''
runs "$all"
for place in 'x="1" y="3"' 'x="1" y="3" flip="x"'; do
    cp layers/frame_01.png earlier.png
    on_panel '' "<place layer='1' frame='1' $place/>$second"
    runs 'emit verify'
    cmp -s earlier.png layers/frame_01.png && fail "$place changes no frame"
done
cp layers/frame_02.png earlier.png
on_panel 'correction="bar.png"' "<place layer='1' frame='1' x='1' y='3' flip='x'/>$second"
runs 'emit verify'
if cmp -s earlier.png layers/frame_02.png; then
    fail "the correction changes no frame"
fi
