#!/bin/bash
# BUILD.txt is in units and digits that suit the process, and has all that a reading needs.
# shellcheck source=../cli/common.sh
. "$SOURCE/tests/cli/common.sh"

# compile SOURCE LAYERS PROCESS: an untrained design of those elements, as the folder `made`.
compile() {
    cat >design.xml <<XML
<design version="1" name="shapes">
  $1
  <data path="shapes.csv" validation="12"/>
  <input threshold="0.5"/>
  <layers count="2" pixels="16" $2/>
  <train epochs="${4:-0}" batch="8"/>
  $3
</design>
XML
    rm -rf made
    exits 0 design.xml -o made
    cp made/BUILD.txt out
}

compile '<source wavelength="785 nm"/>' 'pitch="1 um" spacing="12.4 um"' \
    '<print n="1.55" k="0" layer-height="0.1 um" base="2 um" frame="20 um"/><quantize epochs="0"/>'
prints '^  Layer 2 +24.800 +12.400$'
prints 'x \(um\) +y \(um\)'
prints 'Layer height  0.1 um$'
prints 'window of 16 x 16 um'
! grep -iE 'infill|foil|bed| mm' out || fail "the sheet of a microscopic print has other advice"

compile '<source wavelength="532 nm"/>' 'pitch="8 um" spacing="1.2345 mm"' ''
prints '^  Layer 2 +2.4690 +1.2345$'

compile '<source merge="modulus"><channel frequency="0.3 THz"/><channel frequency="0.5 THz"/></source>' \
    'pitch="0.5 mm" spacing="5 mm"' '' 3
holds '.channels[0].weight - 0.5 | fabs > 0.001' made/manifest.json
for channel in 1 2; do
    prints "channel $channel, weight $(printf %.4f "$(jq ".channels[$channel - 1].weight" made/manifest.json)")$"
done
prints 'square of the sum'
