#!/usr/bin/env bash
# An SLM bench with a relay, a stop and a mirror goes from XML to frames, yield and budget; works
# as it is listed; and is refused where stray light would make the simulation wrong.
if ! /usr/bin/python3 -c 'import numpy, PIL' 2>/dev/null; then
    echo "skipped: needs python3 with numpy and Pillow"
    exit 77
fi
# shellcheck source=../cli/common.sh
. "$SOURCE/tests/cli/common.sh"

outsider() {
    OPENBLAS_NUM_THREADS=1 /usr/bin/python3 -B "$SOURCE/tests/export/slm_relay.py" "$@"
}
outsider data hooks.npz

first='<gap length="1 mm"/><layer pixels="20x18" pitch="16 um"/>'
relay='<gap length="8 mm"/><lens focal-length="8 mm"/><gap length="8 mm"/>
    <aperture diameter="0.2 mm"/><gap length="3 mm"/><mirror/><gap length="5 mm"/>
    <lens focal-length="8 mm"/><gap length="10 mm"/>'
second='<layer pixels="14x12" pitch="24 um"/>'

# design OPTICS ATTRIBUTES [PLACES [MORE]]
design() {
    cat >design.xml <<XML
<design version="1">
  <source wavelength="532 nm"/>
  <data path="hooks.npz" validation="12"/>
  <input size="192 um"/>
  <optics>
    $1
    <gap length="8 mm"/>
  </optics>
  <detectors size="48 um" span="168 um"/>
  <train epochs="4" batch="8"/>
  <quantize epochs="0"/>
  <slm pixels="240x140" pitch="8 um" kit="yes" formats="png" $2>${3-}</slm>${4-}
</design>
XML
}

# works FOLDER [SETTING...]
works() {
    exits 0 design.xml -o "$1" -j1 --stop-after verify "${@:2}"
    outsider judge "$1" hooks.npz
}

design "$first $relay $second" 'incidence="4 deg"' '' '<harden epochs="1"/>
  <tolerances lens-shift="2 um" focal-length="0.5%" lens-axial="50 um" mirror-tilt="0.1 mrad"
    trials="8" accept="70%"/>'
exits 0 design.xml -o whole -j1
holds '.tolerance | .yield > 0.8 and (.budget | has("lens-shift") and has("mirror-tilt"))' \
    whole/report.json
holds '[.layers[] | .bin, .flip] == [2, "x", 3, "none"]' whole/manifest.json
grep -q 'To add *nothing' whole/BUILD.txt
outsider judge whole hooks.npz

# The axis follows a carrier, and the stop takes out the plain reflection.
design "$first $relay $second" 'zero-order="5%"' '<place layer="1" carrier="4,-4"/>'
works bench --set 'aperture[1].diameter=0.12 mm' --set 'input.size=384 um' \
    --set 'layer[1].pixels=26' --set 'layer[2].pixels=18' --set 'gap[7].length=16 mm'
grep -q 'Aperture 1 is centred on the first order' bench/BUILD.txt

# One flip takes the others with it. Two may need more than is listed.
design "$first $relay $second" '' '<place layer="1" flip="y"/>'
works bench
holds '[.layers[0].object_flip, .layers[1].output_flip] == ["xy", "xy"]' bench/manifest.json
design "$first $relay $second" '' '<place layer="1" flip="none"/><place layer="2" flip="none"/>'
works bench
says 'the flips need one more mirror between layers 1 and 2'

# Three reflections at panels mirror the object. Unequal layers share one by a mirror, listed or not.
third='<layer pixels="18x16" pitch="16 um"/>'
shared='<place layer="2" frame="2"/><place layer="3" frame="2"/>'
design "$first $relay $second <gap length='3 mm'/><mirror/><gap length='3 mm'/> $third" \
    'incidence="6 deg"' "$shared"
works bench
holds '.layers[0].object_flip == "x"' bench/manifest.json
exits 1 check design.xml --set 'gap[7].length=4 mm'
says 'lies halfway between them'
exits 1 check design.xml --set 'place[1].flip=x' --set 'place[2].flip=x'
says 'must differ by "x"'
design "$first $relay $second <gap length='6 mm'/> $third" 'incidence="6 deg"' "$shared"
works bench

# With lenses between, the places on one panel are the user's own.
design "$first $relay $second" 'incidence="4 deg"' \
    '<place layer="1" x="4" y="4"/><place layer="2" x="70" y="90"/>'
exits 0 check design.xml
exits 1 check design.xml --set 'layer[2].pitch=20 um'
says 'design.xml:8: error: a neuron of 20 um is not a whole number'
exits 1 check design.xml --set 'layer[1].surround=open'
says "layer 1's open surround runs off the 240 x 140 panel"
exits 1 check design.xml --set 'layer[1].surround=open' --set slm.pixels=400x400 \
    --set 'place[1].x=150' --set 'place[1].y=150' --set 'place[2].x=195' --set 'place[2].y=150'
says "layer 1's open surround overlaps layer 2"

# Most of the light goes round an open layer.
design "<gap length='1 mm'/><layer pixels='8' pitch='16 um' surround='open'/> $relay $second" ''
works bench

# A relay gathers stray light again, unless a stop takes it out.
stopped() {
    exits 1 check design.xml --set 'input.size=0.6 mm' --set 'aperture[1].diameter=2 mm'
    says "$1"
    exits 0 check design.xml --set 'input.size=0.6 mm' --set 'aperture[1].diameter=0.12 mm'
}
design "<gap length='1 mm'/><layer pixels='24' pitch='32 um'/> $relay $second" '' \
    '<place layer="1" carrier="0,4"/>'
stopped 'carrier does not separate its orders'
design "<gap length='1 mm'/><layer pixels='8' pitch='16 um'/> $relay $second" ''
stopped 'light that misses layer 1 reaches the next layer'
design "<gap length='1 mm'/><layer pixels='8' pitch='16 um'/> $relay" 'background="flat"' \
    '<place layer="1" carrier="0,4"/>'
stopped 'a flat background sends on'
design "$first $second" ''
exits 1 check design.xml
says 'layer 2 touches layer 1'
