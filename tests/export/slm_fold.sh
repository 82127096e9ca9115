#!/usr/bin/env bash
# Layers that share a panel lie where its mirror takes the beam, and a bench that is built to the
# sheet gives the signals that the kit expects.
if ! /usr/bin/python3 -c 'import numpy, PIL' 2>/dev/null; then
    echo "skipped: needs python3 with numpy and Pillow"
    exit 77
fi
# shellcheck source=masks_common.sh
. "$SOURCE/tests/export/masks_common.sh"

# pluto ATTRIBUTES PLACE...: three layers, 50 mm apart.
pluto() {
    cat >design.xml <<XML
<design version="1">
  <source wavelength="633 nm"/>
  <data path="shapes.csv" validation="12"/>
  <layers count="3" pixels="48" pitch="32 um" spacing="50 mm"/>
  <slm device="pluto" $1>
    <place layer="1" frame="1" $2/><place layer="2" frame="1" $3/><place layer="3" frame="1" $4/>
  </slm>
</design>
XML
}

# 50 mm sin 5 deg is 544.7 pixels of 8 um.
pluto 'incidence="5 deg"' 'x="200" y="444"' 'x="500" y="444"' 'x="1600" y="444"'
exits 1 check design.xml
says 'cannot reach layer 2 at 500, 444'
says 'use x="745" y="444"'
says 'use x="1289" y="444"'
exits 0 check design.xml --set 'place[2].x=745' --set 'place[3].x=1289'
exits 0 check design.xml --set slm.fold=own
pluto 'incidence="5 deg"' 'x="200"' 'flip="x"' ''
exits 1 check design.xml
says 'reflect the beam twice between them'
pluto 'incidence="-5 deg"' 'x="200"' '' ''
exits 1 check design.xml

# bench NAME ATTRIBUTES PLACES [MORE [CROSSTALK]]
bench() {
    design "<slm pixels=\"260x140\" pitch=\"8 um\" kit=\"yes\" $2>$3</slm>${4-}"
    exits 0 design.xml -o "$1" -j1 --stop-after verify
    /usr/bin/python3 -B "$SOURCE/tests/export/slm_fold.py" "$1" "${5-0}"
}

# both ATTRIBUTES: for the two layers, in one frame.
both() {
    echo "<place layer='1' frame='1' $1/><place layer='2' frame='1' $1/>"
}

bench folded 'incidence="4 deg" zero-order="3%"' "$(both '')"
holds '[.layers[] | .x, .y] == [68, 52, 138, 52]' folded/manifest.json
bench leftwards 'incidence="-4 deg"' "$(both 'flip="x"')"
bench carried 'incidence="4 deg" zero-order="3%"' "$(both 'carrier="0,12"')"
bench separate '' ''
bench chained 'incidence="4 deg" zero-order="3%"' '<place layer="1" flip="x" carrier="12,0"/>'

# A carrier or a flatness map moves the wraps at which crosstalk bites.
crosstalk='<tolerances blur="3.2 um"/>'
bench blurred '' '<place layer="1" carrier="12,0"/><place layer="2" carrier="0,12"/>' "$crosstalk" 0.4
/usr/bin/python3 -B "$SOURCE/tests/export/slm_judge.py" map flatness.png 260 140 256
bench corrected 'correction="flatness.png"' '' "$crosstalk" 0.4

# Hardening allows for that, and the passes before it stand.
design '<slm device="pluto" pixels="260x140"/><tolerances lateral="1 um" blur="3.2 um"/>'
exits 0 design.xml -o hardened -j1 --stop-after verify
exits 0 design.xml -o hardened -j1 --stop-after verify --set slm.correction=flatness.png --json
holds '.stages | .train.reused and .quantize.reused and (.harden.reused | not)'

# A folder stays open to a design that could no longer be compiled.
sed -i 's/background="grating"/background="flat"/' separate/resolved.xml
exits 0 verify separate
says 'warning: a flat background'
exits 1 check separate/resolved.xml

manual_examples slm.md lut.csv
