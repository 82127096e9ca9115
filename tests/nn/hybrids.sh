#!/usr/bin/env bash
# A tiny hybrid goes through each process, and its head is recalibrated.
# shellcheck source=../cli/common.sh
. "$SOURCE/tests/cli/common.sh"

# compiles NAME SED-SCRIPT OPTION...: the edited hybrid learns, and verifies as it was trained.
compiles() {
    sed "$2" "$SOURCE/tests/nn/hybrid.xml" >"$1.xml"
    exits 0 "$1.xml" -o "$1" -j 1 --json --set data.test-limit=100 "${@:3}"
    holds '.stages | .verify.accuracy > 0.4 and .verify.accuracy > .train.accuracy - 0.15'
    holds '.output.head == "head.onnx" and .files["head.onnx"].bytes > 0' "$1/manifest.json"
}
add() {
    echo "s|</design>|$1&|"
}

compiles print "$(add '<print n="1.7" k="0.01" layer-height="0.1 mm"/>')" --set verify.model=thin \
    --set tolerances.lateral=0.3mm --set tolerances.trials=4 --set harden.epochs=0.5
holds '.stages.harden.accuracy > 0.4'
compiles litho "$(add '<lithography n="3.4" k="0" levels="4" thickness="1 mm"/>')" \
    --set verify.model=thin --set head.stages=2
compiles slm "$(add '<slm pixels="48" pitch="0.8 mm" bits="8"/>')" --set verify.model=thin
compiles ideal 's|<head.*|<head><convolution features="4"/><normalize/><pool/></head>|'
compiles imager 's|count="2"|count="0"|'
compiles detectors 's|<sensor.*|<detectors/>|'

sed 's|<head.*|<head>\n<pool kernel="7"/></head>|' imager.xml >wrong.xml
exits 1 check wrong.xml
says '^wrong.xml:9: error: a 7x7 pooling window does not fit the 8x6 pixels'

# record MIXED: the class's own detector is bright; or with MIXED=1 the labels say nothing.
record() {
    awk -v mixed="$1" 'BEGIN { srand(1); for (i = 0; i < 200; i++) {
        printf "%d", mixed ? 10 * rand() : i % 10
        for (cell = 0; cell < 10; cell++) printf ",%d", 100 + 50 * rand() + 200 * (cell == i * 3 % 10)
        print "" } }'
}
record 0 >bench.csv
cp detectors/head.onnx original.onnx
exits 0 recalibrate detectors bench.csv --json
holds '.held_out == 40 and .before_with_gain < 0.5 and .after == 1'
cut -d , -f 1 bench.csv >labels.txt
cut -d , -f 2- bench.csv >cells.csv
exits 0 recalibrate detectors cells.csv labels.txt -j 2
prints 'after +100.00%'
exits 0 detectors.xml -o detectors -j 1 --set data.test-limit=100
cmp detectors/recalibrated/head_{1,2}.onnx
cmp detectors/head.onnx original.onnx

record 1 >mixed.csv
exits 0 recalibrate detectors mixed.csv -o elsewhere --json
holds '.after < 0.3 and .head == "elsewhere/head_1.onnx"'

exits 2 recalibrate detectors bench.csv -o detectors
exits 1 recalibrate ideal bench.csv
says '^bench.csv:1: error: this row has 11 values, but each image needs a label and 48 readings'
head -n 19 bench.csv >few.csv
exits 1 recalibrate detectors few.csv
says 'at least 20 images'
sed 's/,.*/,20,20,20,20,20,20,20,20,20,20/' bench.csv >flat.csv
exits 1 recalibrate detectors flat.csv
says 'the same readings'
grep -v '^0' bench.csv >gap.csv
exits 0 recalibrate detectors gap.csv
says 'warning: no image is of class'
exits 0 design.xml -o optical --stop-after train
exits 1 recalibrate optical bench.csv
says 'no electronic head'
