#!/bin/bash
# Trains that are no plain stack, printed and etched: unequal layers, a medium, an open surround.
# shellcheck source=../cli/common.sh
. "$SOURCE/tests/cli/common.sh"
python=/usr/bin/python3
if ! command -v admesh >/dev/null || ! "$python" -c 'import gdspy, numpy, PIL' 2>/dev/null; then
    echo "skipped: needs admesh, and python3 with gdspy, numpy and Pillow"
    exit 77
fi

judge() {
    "$python" -B "$SOURCE/tests/export/trains_judge.py" "$@"
}

# train PROCESS COMPONENT...: design.xml, whose first component is on line 7.
train() {
    cat >design.xml <<XML
<design version="1" name="train">
  <source wavelength="0.75 mm"/>
  <data path="shapes.csv" validation="12"/>
  <input size="4 mm" threshold="0.5"/><detectors size="1 mm" span="4 mm"/>
  <train epochs="0"/><quantize epochs="0"/><verify model="thick"/>
  <optics>
$(printf '%s\n' "${@:2}")
  </optics>
  $1
</design>
XML
}

# same_signals A B SHARE: two folders give one picture the same signals, to a share of the largest.
same_signals() {
    exits 0 run "$1" bar.png --json -j 1
    mv out first.json
    exits 0 run "$2" bar.png --json -j 1
    jq -se "map(.pictures[0].signals) | (.[0] | max) as \$most |
            transpose | length > 0 and all(.[0] - .[1] | fabs < $3 * \$most)" first.json out \
        >/dev/null || fail "$1 and $2 give different signals: $(cat first.json)"
}

air='<gap length="4 mm"/>'
oil='<gap length="4 mm" n="1.2"/>'
first='<layer pixels="12x8" pitch="0.6 mm" file="a.npy" fixed="yes"/>'
open='<layer pixels="7x9" pitch="0.9 mm" file="b.npy" fixed="yes" surround="open"/>'
material='n="1.85" k="0"'
printf 'grey,depth (um)\n0,100\n255,1400\n' >deep.csv
declare -A processes=(
    [print]="<print $material layer-height=\"0.02 mm\" formats=\"stl 3mf png npy\" kit=\"yes\"/>"
    [binary]="<lithography $material thickness=\"2 mm\" levels=\"4\" formats=\"gds png npy\"/>"
    [protected]="<lithography $material thickness=\"2 mm\" levels=\"4\" formats=\"gds npy\"
                 tone=\"protected\" mirror=\"yes\"/>"
    [grey]="<lithography $material thickness=\"2 mm\" levels=\"4\" formats=\"gds png npy\"
            method=\"greyscale\" curve=\"deep.csv\"/>"
)
judge
for name in "${!processes[@]}"; do
    train "${processes[$name]}" "$air" "$first" "$oil" "$open" "$oil"
    exits 0 design.xml -o "$name" --stop-after verify -j 1
    ! grep -E 'layer_0' err || fail "reading back $name finds fault"
    cp "$name/BUILD.txt" out
    prints 'stand in a medium, with n = 1.2000'
    prints "Layer 2 +$(jq '.layers[1].clear[0] * 1e4 | round / 10' "$name/manifest.json") "
    ! grep -E '.{81}' out || fail "the sheet of $name has long lines"
done
judge "${!processes[@]}"
grep -q 'no holder, since the train has gaps that are not air' print/kit/ASSEMBLY.txt
[[ -f print/kit/plate_01_foil.svg && ! -f print/kit/plate_02_foil.svg && ! -f print/kit/holder.stl ]]

# The apron as it was measured, made the pixels of a wide layer, passes the same light.
for name in print binary; do
    pixels=$(jq -r '.layers[1] | .pitch as $pitch | .clear | map(. / $pitch | round) | join("x")' \
        "$name/manifest.json")
    train "${processes[$name]/kit=\"yes\"/}" "$air" "$first" "$oil" \
        "<layer pixels=\"$pixels\" pitch=\"0.9 mm\" file=\"$name.npy\" fixed=\"yes\"/>" "$oil"
    exits 0 design.xml -o "wide-$name" --stop-after emit -j 1
    same_signals "$name" "wide-$name" 0.01
done

# In air there is a holder, and all its parts have one outline, which holds the widest.
train "${processes[print]}" "$air" "$first" "$air" "$open" "$air"
exits 0 design.xml -o held --stop-after emit -j 1 --set print.formats=stl
holds '.layers | .[0].outline == .[1].outline and (.[1].outline[0] - .[1].clear[0] - 0.01 | fabs < 1e-9)' \
    held/manifest.json
for part in held/{layer_0?,kit/object_01,kit/detector_plate}.stl; do
    admesh "$part" >out
    prints 'Number of parts +: +1 '
    prints 'Total disconnected facets +: +0 +0'
    grep -E 'Min [XY]' out | tr -d '\n'
    echo
done | sort -u >outlines
[[ $(wc -l <outlines) == 1 && -f held/kit/holder.stl ]] || fail "outlines differ: $(cat outlines)"
exits 0 verify held -j 1 --set 'layer[1].surround=open' --set print.kit=no --set 'gap[2].length=20 mm'
says 'layer_02.stl.*too small for its open surround'
exits 1 check design.xml --set 'print.bed=25 mm x 25 mm'
says 'design.xml:10.*with its open surround and its frame'

# A rule speaks once for equal layers, at the first.
fine='<layer pixels="12" pitch="0.4 mm"/>'
for process in 'print least-pitch' 'lithography thickness="2 mm" min-feature'; do
    train "<$process=\"0.5 mm\" $material/>" "$air" "$first" "$air" "$fine" "$air" "$fine" "$air"
    exits 1 check design.xml
    says 'design.xml:10.*pitch of 0.4 mm'
    [[ $(grep -c 'pitch of 0.4 mm' err) == 1 ]] || fail "the rule is repeated"
    train "<$process=\"0.5 mm\" $material/>" "$air" "$first" '<gap length="4 mm" n="1.9"/>'
    exits 1 check design.xml
    says 'delays nothing in a medium with n = 1.9'
done

# Through a lens and a mirror, a kit's signals are those of its objects. These are white, so a
# relief is a slab: 0.6 mm of base and, in the first gap's medium, 0.75 mm for pi.
awk 'BEGIN { for (i = 0; i < 24; i++) { printf "%d", i % 2; for (j = 0; j < 16; j++) printf ",255"; print "" } }' >shapes.csv
train '<print n="1.85" k="0.04" layer-height="0.05 mm" base="0.6 mm" kit="yes"/>' \
    '<gap length="30 mm" n="1.35"/><lens focal-length="60 mm" diameter="80 mm"/>' "$air" '<mirror/>' "$air" "$first" "$air"
sed -i 's/<input size="4 mm"/<input size="16 mm"/' design.xml
exits 0 design.xml -o stencil --stop-after emit -j 1
exits 0 design.xml -o relief --stop-after emit -j 1 --set input.encoding=phase
grep -q 'no holder, since a mirror folds the beam' stencil/kit/ASSEMBLY.txt
exits 0 run stencil white.png --json -j 1
listed=$(awk -F, '/^object_01/ { print $7 }' stencil/kit/expected_signals.csv | paste -sd,)
holds "[.pictures[0].signals, [$listed]] | transpose | length == 2 and all(.[0] / .[1] - 1 | fabs < 0.01)"
paste -d, stencil/kit/expected_signals.csv relief/kit/expected_signals.csv | awk -F, '
    BEGIN { reflected = (0.5 ^ 2 + 0.04 ^ 2) / (3.2 ^ 2 + 0.04 ^ 2)
            passing = (1 - reflected) ^ 2 * exp(-4 * 3.14159265 * 0.04 * 1.35 / 0.75) }
    NR > 1 && ($14 / $7 / passing - 1) ^ 2 < 1e-4 { right++ }
    END { exit !(right > 0 && right == NR - 1) }' || fail "a slab does not dim the signals as it should"
