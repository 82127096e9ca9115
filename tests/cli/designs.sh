#!/usr/bin/env bash
# Wrong designs get their place and a hint; designs as people save them read as meant.
# shellcheck source=common.sh
. "$SOURCE/tests/cli/common.sh"

# refused SED-SCRIPT TEXT: the edit is reported at the line that holds the text.
refused() {
    sed "$1" design.xml >wrong.xml
    local line
    line=$(grep -nF -- "$2" wrong.xml | cut -d : -f 1)
    exits 1 wrong.xml -o never
    says "^wrong.xml:$line: error: "
    says "^ *$line \| .*$2"
    says '^  hint: '
    [[ ! -e never ]] || fail "a wrong design made its folder"
}
refused 's/pitch=/pich=/' pich
says 'hint: .*pitch'
refused 's/pitch="0.8 mm"/pitch="0.8"/' '"0.8"'
refused 's/spacing="8 mm"/spacing="-8 mm"/' '-8 mm'

sed 's/pitch="0.8 mm"/pitch="0.8"/; s/threshold=/treshold=/' design.xml >wrong.xml
exits 1 check wrong.xml --json
holds '.status == 1 and ([.errors[].line] | unique | length) == 2'
exits 1 absent.xml -o never
says '^absent.xml: error: '

mkdir idx
printf '\0\0\10\3\0\0\0\50\0\0\0\4\0\0\0\4' >idx/train-images-idx3-ubyte
printf '\0\0\10\1\0\0\0\50' >idx/train-labels-idx1-ubyte
head -c 100 /dev/zero >>idx/train-images-idx3-ubyte
for _ in {1..20}; do printf '\0\1'; done >>idx/train-labels-idx1-ubyte
exits 1 design.xml -o never --set data.path=idx
says 'train-images-idx3-ubyte: error: '
says '^  hint: '

exits 0 design.xml -o layers --stop-after quantize
{
    printf '\xef\xbb\xbf'
    sed 's/0.8 mm/800 µm/; s/THz/thz/; s/"amplitude"/"Amplitude"/; s/8 mm/8\xc2\xa0mm/; s/$/\r/' design.xml
} >saved.xml
for part in 'µm' thz Amplitude $'\xc2\xa0' $'\r'; do
    grep -q "$part" saved.xml || fail "the saved design lacks $part"
done
exits 0 saved.xml -o layers --stop-after quantize --json
holds '.stages.train.reused and .stages.quantize.reused'

exits 4 design.xml -o layers --set tolerances.accept=100% --set tolerances.lateral=3mm
says 'error: .*below accept'
prints '^verify '
[[ -s layers/layer_02.stl && -s layers/report.html ]] || fail "status 4 without the files"

exits 1 verify idx
says 'not a compiled folder'
exits 1 design.xml -o other --from layers --set layers.count=3
says 'has 2 layers'
exits 1 design.xml -o other --from design.xml
says 'not a whole model'
