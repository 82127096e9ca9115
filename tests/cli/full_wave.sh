#!/usr/bin/env bash
# The full-wave model and the echoes, as a user meets them.
# shellcheck source=common.sh
. "$SOURCE/tests/cli/common.sh"

exits 0 design.xml -o x --json
holds '.stages.verify | .model == "maxwell" and .thick > 0.9 and .thin > 0.9 and .accuracy > 0.9'
holds '.tolerance | .nominal > 0.9 and .errors.echo == 1 and .errors["object-echo"] == 1'
mv out x.json
cp x/BUILD.txt out
prints 'Polarisation +linear, with the electric field along x'
prints '^Echoes'
tr -s ' \n' ' ' <x/BUILD.txt >out
prints 'a quarter of a wavelength longer, 0.187.? mm'
prints 'no figure allows for this echo.* by 16 degrees'

# The other polarisation is other light, but not by much.
exits 0 verify x --json --set source.polarisation=y
near .stages.verify.delivered x.json 0.2
holds ".stages.verify.delivered / $(jq .stages.verify.delivered x.json) - 1 | fabs > 1e-3"

# What `run` gives is the same model's.
exits 0 run x bar.png --json
holds '.model == "maxwell"'

exits 0 design.xml -o perfect --json --set tolerances.typical=no
holds '.tolerance.errors | (.echo // 0) == 0'
! grep Echoes perfect/BUILD.txt || fail "the sheet tells of echoes that nothing simulated"

# One plate has no echo between plates.
exits 1 check design.xml --set layers.count=1 --set tolerances.echo=50%
says 'cannot have the error echo'
as_process slm
exits 1 check design.xml --set verify.model=maxwell
says 'full-wave model slices a relief'

# A high index with no loss traps light. No figure comes of sweeps that have not converged.
cat >trap.xml <<'END'
<design version="1" name="trap">
  <source frequency="0.4 THz"/>
  <data path="shapes.csv" validation="12" test-limit="1"/>
  <input size="1.6 mm" threshold="0.5"/><detectors size="0.4 mm"/>
  <layers count="1" pixels="8" pitch="0.2 mm" spacing="4 mm"/>
  <train epochs="1"/><quantize epochs="0"/>
  <print n="9" k="0" layer-height="0.005 mm" base="0.5 mm"/>
</design>
END
exits 1 trap.xml -o trapped --set verify.model=maxwell
says 'did not converge'
exits 0 trap.xml -o trapped --json
holds '.stages.verify.model == "thick" and any(.warnings[]; tostring | test("figures are scalar"))'
