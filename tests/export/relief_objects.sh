#!/bin/bash
# The signals expected of a printed phase object are those of its heights, with their loss.
# shellcheck source=../cli/common.sh
. "$SOURCE/tests/cli/common.sh"

# Every object is white all over, so as a relief it is a slab: 0.6 mm of base and 0.4 mm for pi.
awk 'BEGIN { for (i = 0; i < 24; i++) { printf "%d", i % 2; for (j = 0; j < 16; j++) printf ",255"; print "" } }' >white.csv
cat >design.xml <<XML
<design version="1">
  <source wavelength="0.75 mm"/>
  <data path="white.csv" validation="4"/>
  <input size="4 mm" threshold="0.5"/>
  <layers count="1" pixels="16" pitch="1 mm" spacing="20 mm"/>
  <train epochs="0"/>
  <quantize epochs="0"/>
  <print n="1.85" k="0.04" layer-height="0.2 mm" base="0.6 mm" kit="yes"/>
</design>
XML
exits 0 design.xml -o stencil --stop-after emit
exits 0 design.xml -o relief --stop-after emit --set input.encoding=phase
paste -d, stencil/kit/expected_signals.csv relief/kit/expected_signals.csv | awk -F, '
    BEGIN { reflected = (0.85 ^ 2 + 0.04 ^ 2) / (2.85 ^ 2 + 0.04 ^ 2)
            passing = (1 - reflected) ^ 2 * exp(-4 * 3.14159265 * 0.04 * 1.0 / 0.75) }
    NR > 1 && ($14 / $7 / passing - 1) ^ 2 < 1e-8 { right++ }
    END { exit !(right > 0 && right == NR - 1) }' || fail "a slab does not dim the signals as it should"
