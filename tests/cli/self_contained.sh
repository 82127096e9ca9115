#!/usr/bin/env bash
# A folder needs nothing but its data, wherever it goes, and matches their classes by name.
# shellcheck source=common.sh
. "$SOURCE/tests/cli/common.sh"

mkdir -p far/away
for process in greyscale slm; do
    as_process $process
    exits 0 design.xml -o $process -j1 --json
    cp out wanted
    cp bar.png flatness.png
    sed -i '5,$d' lut.csv curve.csv
    exits 0 verify $process -j1 --json
    near .stages.verify.delivered wanted
    near .tolerance.mean wanted

    rm lut.csv curve.csv flatness.png
    mv $process far/away
    moved=far/away/$process
    exits 0 run $moved bar.png
    prints '^bar.png: bar'
    exits 0 tolerance $moved -j1 --json
    near .tolerance.mean wanted
    exits 0 $moved/resolved.xml -o $moved -j1 --json
    holds '[.stages[].reused] | all'
    exits 0 $moved/resolved.xml -o again -j1
    cmp $moved/manifest.json again/manifest.json
done
holds '.files | has("calibration/lut/lut.csv")' again/manifest.json
cmp "$fixture/flatness.png" again/calibration/correction/flatness.png
[[ ! -e again/calibration/curve ]] || fail "a copy that is no part of the build stays"

# A preset of the user's own is written out in resolved.xml.
printf 'frequency (THz),n,k\n0.3,1.72,0.03\n0.5,1.72,0.03\n' >resin.csv
as_process print
exits 0 design.xml -o own -j1 --set print.n= --set print.k= --set print.material=resin.csv --json
cp out wanted
rm resin.csv
exits 0 own/resolved.xml -o own -j1 --json
holds '[.stages[].reused] | all'
exits 0 verify own -j1 --json
near .stages.verify.delivered wanted

# The first class by name becomes the last.
cp shapes.csv original.csv
sed -i 's/^bar,/zebra,/' shapes.csv
cp own/report.json before
for command in verify tolerance; do
    exits 1 $command own
    says 'a class "zebra" that the model lacks, and lack its "bar"'
done
cmp before own/report.json
exits 0 design.xml -o renamed --from own --set train.epochs=0 -j1 --json
holds '.stages.train.accuracy > 0.8'
cp out wanted
holds '.classes[0] == "zebra"' renamed/manifest.json
exits 0 verify renamed -j1 --json
holds ".stages.verify.accuracy > 0.8 and .tolerance.mean == $(jq .tolerance.mean wanted)"

# Labels 0, 1 and 2 number the classes.
jq -r '.classes | to_entries[] | "s/^\(.value),/\(.key),/"' own/manifest.json >numbering
sed -f numbering original.csv >shapes.csv
exits 0 verify own --json
holds '.stages.verify.accuracy > 0.8'
