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

# The other processes, a LUT with a flatness map, and a hybrid.
cp --no-preserve=mode "$fixture"/{curve.csv,lut.csv,flatness.png} .
for folder in binary greyscale slm ideal hybrid; do
    cp -r --no-preserve=mode "$fixture/$folder" .
    stored=$fixture/$folder/report.json
    exits 0 run $folder bar.png --json
    holds '.from_files and .pictures[0].class_name == "bar"'
    exits 0 $folder/resolved.xml -o "from-$folder" --from $folder --set train.epochs=0 \
        --stop-after train --json
    holds '.stages.train.accuracy > 0.9'
    today=$(jq .stages.train.delivered out)
    exits 0 verify $folder --json
    holds '.altered_files == [] and .stages.verify.accuracy > 0.9 and (has("tolerance") | not)'
    if [[ $folder == slm ]]; then
        # It has blur, which the release left out: the same masks must get today's figure.
        holds ".stages.harden.delivered / $today - 1 | fabs < 1e-3"
    elif [[ $folder == ideal || $folder == hybrid ]]; then
        # Between such close layers the release dimmed slanting light.
        holds ".stages.verify.delivered / $(jq .stages.verify.delivered "$stored") | 1 < . and . < 1.19"
    else
        # So it did here; and it had no echoes within a plate, which pass up to 16% more at each.
        holds '.stages.verify.model == "maxwell"'
        holds ".stages.verify.delivered / $(jq .stages.verify.delivered "$stored") | 1 < . and . < 1.62"
    fi
    cmp <(sed '/^Tolerances/,/^$/d' "$fixture/$folder/BUILD.txt") \
        <(sed '/^Tolerances/,/^$/d' $folder/BUILD.txt)
    exits 0 tolerance $folder --json
    holds ".tolerance | .mean > 0.8 and .errors == $(jq .tolerance.errors "$stored")"
done

# Such a folder has no copies. Its map is known from the frames' own, and a changed table is named.
exits 0 verify slm --json
cp out wanted
cp bar.png flatness.png
exits 0 verify slm --json
near .stages.verify.delivered wanted
sed -i 's/^120,.*/120,2.7/' lut.csv
exits 0 run slm bar.png
says 'lut.csv no longer gives the levels'

# Today's training is another, so a compile does it again. The release's masks are not lost.
cp -r --no-preserve=mode "$fixture/layers" recompiled
exits 0 design.xml -o recompiled --json
holds '.stages.train.reused | not'
cmp "$fixture/layers/model.d2nn" recompiled/.d2nnc/previous.d2nn

cp --no-preserve=mode "$fixture/layers/model.d2nn" layers
printf '\2' | dd of=layers/model.d2nn bs=1 seek=11 conv=notrunc status=none
cp layers/model.d2nn newer
exits 1 design.xml -o layers
says 'newer format'
cmp newer layers/model.d2nn
