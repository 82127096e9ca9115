#!/usr/bin/env bash
# What a compile writes, and the commands that follow one: run and sweep.
# shellcheck source=common.sh
. "$SOURCE/tests/cli/common.sh"

exits 0 design.xml -o 'my layers/' --json --set source.power=2mW
cd 'my layers'
cp ../out ../err .
holds '.stages.verify | .accuracy > 0.8 and (.predictions | length) == .test_samples'
holds '.stages.verify | ([.confusion | to_entries[] | .value[.key]] | add) / .test_samples - .accuracy | fabs < 1e-6'
holds "del(.status, .errors) == $(<report.json)"
holds '.tolerance | (.accuracies | add) / .trials - .mean | fabs < 1e-6'
holds '[.layers[].z, .output.z | . * 1e3 | round] == [8, 16, 24] and .source.power == 2e-3' manifest.json
# gzip ends its output with the CRC-32 and the size.
for file in layer_01.stl layer_02.stl; do
    crc=$(gzip -c $file | tail -c 8 | od -An -N4 -tx1 | awk '{ print $4 $3 $2 $1 }')
    holds ".files[\"$file\"] == {bytes: $(wc -c <$file), crc32: \"$crc\"}" manifest.json
done
grep -qE '^  Layer 2 +16.000 +8.000$' BUILD.txt || fail "the build sheet lacks a distance"
cd ..

mv 'my layers' layers
mkdir more elsewhere
cp bar.png more
mv shapes.csv elsewhere
exits 0 run layers bar.png
prints '^bar.png: bar \(class 0\)'
exits 0 run layers bar.png more/bar.png --plane --scan --json
holds '.from_files and .pictures[0].signals == .pictures[1].signals'
holds '.pictures[0] | .signals[0] == (.signals | max) and (.watts[0] / .signals[0] - 2e-3 | fabs) < 1e-9'
[[ -s layers/run/bar_plane.png && -s layers/run/bar_2_scan.csv ]] || fail "no files from run"
# The scan, summed over each detector where the manifest puts it, is in proportion to the signals.
sums=$(jq -r '.output.detectors[] | [.x, .y, .size[0] / 2 | . * 1e3] | @tsv' layers/manifest.json |
    while read -r x y half; do
        awk -F, -v x="$x" -v y="$y" -v half="$half" \
            'NR > 1 && ($1 - x)^2 < half^2 && ($2 - y)^2 < half^2 { sum += $3 } END { print sum }' \
            layers/run/bar_scan.csv
    done | paste -sd,)
holds "[$sums] as \$sums | .pictures[0].signals |
    [range(3) as \$i | .[\$i] / add - \$sums[\$i] / (\$sums | add) | fabs] | max < 0.02"
# In absolute units, it is the signals themselves.
scan=layers/run/bar_scan.csv
[[ $(head -n 1 $scan) == x_mm,y_mm,relative_intensity,share,area_mm2,watts,watts_per_m2 ]] ||
    fail "the scan's columns"
read -r share area watts irradiance < <(awk -F, 'NR > 1 && ($1 + 2.4)^2 < 0.64 && ($2 - 2.4)^2 < 0.64 {
    share += $4; area += $5; watts += $6; irradiance += $7 / 4 }
    END { print share, area, watts, irradiance }' $scan)
holds ".pictures[0] | [$share / .signals[0], $area / 2.56, $watts / .watts[0],
    $irradiance * 2.56e-6 / .watts[0]] | all(. - 1 | fabs < 0.03)"
exits 1 run layers design.xml absent.png
says '^design.xml: error'
says '^absent.png: error'
mv elsewhere/shapes.csv .

sweep=(sweep design.xml --stop-after harden --vary 'layers.count=1,2')
exits 1 "${sweep[@]}" --vary 'layers.spacing=8mm,8'
says 'layers.spacing=8$'
[[ ! -e sweep ]] || fail "the sweep began before it had checked every combination"
exits 0 "${sweep[@]}" --vary 'layers.spacing=8 mm' --json
cp out first
holds '.combinations | length == 2 and all(.validation.yield | . >= 0 and . <= 1)'
holds ".combinations[1].validation.accuracy ==
    $(jq .stages.harden.validation 'sweep/layers.count=2,layers.spacing=8mm/report.json')"
exits 0 "${sweep[@]}" --vary 'layers.spacing=8 mm,9 mm' --json
holds ".combinations[:2] == $(jq .combinations first)"
[[ $(grep -c 'train: reused' err) == 2 ]] || fail "the sweep did not resume"
[[ $(wc -l <sweep/sweep.csv) == 5 ]] || fail "sweep.csv lacks rows"
grep -q '^2,9 mm,' sweep/sweep.csv || fail "sweep.csv lacks a combination"
[[ $(xmllint --xpath 'count(//*[local-name() = "circle"])' sweep/sweep.svg) == 12 ]] ||
    fail "the plot lacks points"
