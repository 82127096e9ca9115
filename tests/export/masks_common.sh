# What the end-to-end tests of SLM frames and lithography masks share.
# shellcheck shell=bash source=../cli/common.sh
. "$SOURCE/tests/cli/common.sh"

# design PROCESS: a tiny design at 532 nm, with that element, as design.xml.
design() {
    cat >design.xml <<XML
<design version="1" name="shapes">
  <source wavelength="532 nm"/>
  <data path="shapes.csv" validation="12"/>
  <input size="288 um" threshold="0.5"/>
  <layers count="2" pixels="27x18" pitch="16 um" spacing="8 mm"/>
  <detectors size="48 um"/>
  <train epochs="6" batch="8"/>
  <quantize epochs="1"/>
  $1
</design>
XML
}

# manual_examples PAGE TABLE: each process element in the page passes the check, with its table.
manual_examples() {
    awk -v table="$2" '/^```/ { file = $0 == "```xml" ? "example" ++count : $0 == "```csv" ? table : ""; next }
        file { print >file }' "$SOURCE/docs/$1"
    local example
    for example in example[0-9]*; do
        design "$(cat "$example")"
        exits 0 check design.xml
    done
}
