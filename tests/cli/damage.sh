#!/usr/bin/env bash
# verify names a damaged file, a compile repairs it, and what was in it is kept.
# shellcheck source=common.sh
. "$SOURCE/tests/cli/common.sh"

as_process slm
compile=(design.xml -o layers -j1 --json --set head.type=fc --set slm.kit=yes)
exits 0 "${compile[@]}"
cp -r layers whole
kit_file=$(jq -r '.files | keys | map(select(startswith("kit/")))[0]' whole/manifest.json)

# cut_short FILE: in a fresh copy of the folder.
cut_short() {
    rm -r layers
    cp -r whole layers
    truncate -s 37 "layers/$1"
    cp "layers/$1" remains
}

# is_repaired FILE
is_repaired() {
    exits 0 "${compile[@]}"
    diff -r -x .d2nnc -x 'report.*' -x model.d2nn whole layers || fail "$1 was not repaired"
    exits 0 verify layers --json
    holds '.altered_files == []'
}

for file in manifest.json head.onnx frame_01.png "$kit_file" calibration/lut/lut.csv resolved.xml \
    model.d2nn; do
    cut_short "$file"
    exits 1 verify layers
    says "$file.*error"
    is_repaired "$file"
    cmp remains "layers/.d2nnc/altered/1/$file"
done

# What only reports is written again.
for file in BUILD.txt report.json report.html; do
    cut_short $file
    exits 0 verify layers -j1
    says "$file was not as d2nnc wrote it"
    cmp whole/BUILD.txt layers/BUILD.txt
    cut_short $file
    is_repaired $file
done

# The list of d2nnc's own files, cut short or lost.
cut_short .d2nnc/files
is_repaired "the ledger"
cut_short manifest.json
rm -r layers/.d2nnc
is_repaired "a copy's manifest"
cmp remains layers/.d2nnc/altered/1/manifest.json

rm layers/manifest.json
exits 1 verify layers --json
says 'manifest.json: error: the folder is damaged: this file is missing'
holds '.stages.verify.accuracy > 0 and .altered_files == ["manifest.json"]'
is_repaired manifest.json
rm -r layers/kit
exits 0 verify layers
