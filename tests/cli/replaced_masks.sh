#!/usr/bin/env bash
# With other masks copied into a folder, every command works on those.
# shellcheck source=common.sh
. "$SOURCE/tests/cli/common.sh"

as_it_is=(--set train.epochs=0 --stop-after train -j1 --json)

for process in print binary greyscale slm ideal; do
    as_process $process
    rm -rf trained other again
    exits 0 design.xml -o trained -j1 --json
    cp out wanted
    exits 0 design.xml -o other -j1 --set train.epochs=1 --set tolerances.accept=1%
    exits 0 run trained bar.png --json
    cp out signals
    find trained \( -name 'layer_*' -o -name 'frame_*' \) -exec cp {} other \;

    exits 0 verify other -j1 --json
    says 'other masks than model.d2nn'
    near .stages.verify.delivered wanted
    holds '(.stages | keys) == ["emit", "verify"] and (has("tolerance") | not)' other/report.json
    ! grep -q tolerance/ other/model.d2nn || fail "$process: the model keeps the old masks' yield"
    exits 0 tolerance other -j1 --json
    near .tolerance.mean wanted 0.02
    holds '.tolerance | has("unhardened") | not'
    exits 0 run other bar.png --json
    near '.pictures[0].signals[0]' signals
    exits 0 design.xml -o again --from trained "${as_it_is[@]}"
    cp out started
    exits 0 design.xml -o again --from other "${as_it_is[@]}"
    near .stages.train.delivered started 0.005
    exits 0 design.xml -o again --from other/model.d2nn "${as_it_is[@]}"
    says 'not those that it gave'
    holds ".stages.train.delivered / $(jq .stages.train.delivered started) - 1 | fabs > 0.02"
done

# A compile restores its own masks, and keeps those that it finds in their place.
exits 0 design.xml -o other -j1 --set train.epochs=1 --json
holds '.stages.train.reused and (.stages.verify.reused or .tolerance.reused | not)'
cmp trained/layer_01.npy other/.d2nnc/altered/1/layer_01.npy

# Heights between the printer's can be verified and started from, but not tried under errors.
as_process print
exits 0 design.xml -o fine -j1 --set print.layer-height=25um --stop-after verify --json
cp out wanted
exits 0 design.xml -o coarse -j1
cp fine/layer_0?.stl coarse
exits 0 verify coarse --json
holds ".stages.verify.predictions == $(jq -c .stages.verify.predictions wanted)"
exits 1 tolerance coarse
says 'layer [12] in the files is no mask of this design'
exits 0 design.xml -o again --from fine "${as_it_is[@]}"
cp out started
exits 0 design.xml -o again --from coarse "${as_it_is[@]}"
near .stages.train.delivered started 0.005

# A file that was only saved again holds the same masks.
exits 0 design.xml -o coarse -j1
printf 'saved by another program' | dd of=coarse/layer_01.stl conv=notrunc status=none
exits 0 verify coarse --json
holds '.altered_files == ["layer_01.stl"] and .stages.train.accuracy > 0'

# The same plates in another material are other masks, for the trials too.
exits 0 tolerance coarse --set print.n=1.2 --set tolerances.lateral=1nm --json
holds '.tolerance.mean - .stages.verify.accuracy | fabs < 0.07'
holds '.stages | has("train") | not'
