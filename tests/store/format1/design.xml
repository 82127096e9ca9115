<?xml version="1.0" encoding="UTF-8"?>
<design version="1" name="shapes">
  <source frequency="0.4 THz"/>
  <data path="shapes.csv" validation="12"/>
  <input encoding="amplitude" size="6.4 mm" threshold="0.5"/>
  <layers count="2" pixels="12" pitch="0.8 mm" spacing="8 mm"/>
  <detectors size="1.6 mm">
    <detector class="0" x="-2.4 mm" y="2.4 mm"/>
    <detector class="1" x="2.4 mm" y="1.6 mm"/>
    <detector class="2" x="0 mm" y="-2.4 mm"/>
  </detectors>
  <train epochs="6" batch="8"/>
  <quantize epochs="1"/>
  <harden epochs="1"/>
  <print n="1.72" k="0.03" layer-height="0.1 mm" base="0.5 mm" frame="0 mm"/>
  <tolerances lateral="0.2 mm" trials="4"/>
</design>
