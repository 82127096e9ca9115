#!/usr/bin/env bash
# A figure that a later command has outdated is renewed or removed, wherever it stood.
# shellcheck source=common.sh
. "$SOURCE/tests/cli/common.sh"

as_process print
compile=(design.xml -o layers -j1 --json --set tolerances.accept=60% --set tolerances.trials=20)
exits 0 "${compile[@]}"
holds '.tolerance | has("budget")'
cp layers/BUILD.txt sheet
cp out first

has_no_budget() {
    ! cmp -s sheet layers/BUILD.txt || fail "the build sheet keeps its budget"
    ! grep -q 'yield' layers/BUILD.txt || fail "the build sheet has a budget"
    grep -qE 'lateral .*(200 um|0.2 mm)' layers/BUILD.txt || fail "it lacks the error designed for"
    cmp <(sed '/^Tolerances/,/^$/d' sheet) <(sed '/^Tolerances/,/^$/d' layers/BUILD.txt)
}

# What is only supposed changes the report. The sheet and the model stay those of the design.
cp layers/model.d2nn model
exits 0 tolerance layers -j1 --set tolerances.lateral=1mm
has_no_budget
exits 0 verify layers -j1 --set layers.spacing=20mm --json
has_no_budget
holds ".stages.train.delivered < 0.9 * $(jq .stages.train.delivered first)"
holds '.stages.train.validation == null and (has("tolerance") | not)'
cmp model layers/model.d2nn
exits 0 verify layers -j1 --json
holds ".tolerance.budget == $(jq .tolerance.budget first)"
cmp sheet layers/BUILD.txt

# A compile that stops early, with the files of the last one still good.
exits 0 "${compile[@]}" --set tolerances.accept=70% --stop-after train
has_no_budget
[[ -e layers/manifest.json ]] || fail "the files went"
exits 0 "${compile[@]}"

# Other data.
cp shapes.csv all.csv
head -n -15 all.csv >shapes.csv
grep -q tolerance/ layers/model.d2nn || fail "the model has no yield to lose"
exits 0 verify layers -j1 --json
holds "[.stages | .train, .quantize, .verify | .test_samples] | unique |
    length == 1 and .[0] < $(jq .stages.verify.test_samples first)"
holds 'has("tolerance") | not' layers/report.json
! grep -q tolerance/ layers/model.d2nn || fail "the model keeps a yield of other data"
has_no_budget
cp all.csv shapes.csv

# What `run` wrote goes with the masks that it simulated.
exits 0 run layers bar.png --scan
exits 0 "${compile[@]}"
[[ -e layers/run/bar_scan.csv ]] || fail "a scan of these masks went"
exits 0 "${compile[@]}" --set design.seed=2 --stop-after train
[[ ! -e layers/run && ! -e layers/BUILD.txt ]] || fail "figures of the earlier masks stay"
