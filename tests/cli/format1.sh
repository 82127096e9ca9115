#!/usr/bin/env bash
# A folder that the first release wrote must open for ever. Never make it anew.
# shellcheck source=common.sh
. "$SOURCE/tests/cli/common.sh"

cp -r "$fixture/layers" .
chmod -R u+w layers
stored=$(<layers/report.json)

exits 0 run layers bar.png --json
holds '.pictures[0].class_name == "bar"'
exits 0 verify layers --json
holds ".altered_files == [] and .stages.harden.curve == ($stored).stages.harden.curve"
holds ".stages.verify.predictions == ($stored).stages.verify.predictions"
exits 0 tolerance layers
exits 0 layers/resolved.xml -o again --from layers/model.d2nn --set train.epochs=0 \
    --stop-after train --json
holds ".stages.train.accuracy == ($stored).stages.harden.accuracy"

printf '\2' | dd of=layers/model.d2nn bs=1 seek=11 conv=notrunc status=none
cp layers/model.d2nn newer
exits 1 design.xml -o layers
says 'newer format'
cmp newer layers/model.d2nn
