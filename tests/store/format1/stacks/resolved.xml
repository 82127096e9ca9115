<?xml version="1.0" encoding="UTF-8"?>
<!-- The design as compiled, with its presets and defaults filled in. -->
<design version="1" name="shapes" seed="1" task="classify">
  <source masks="separate" merge="intensity" weights="learned">
    <channel frequency="0.35 THz"/>
    <channel frequency="0.4 THz"/>
  </source>
  <data path="../shapes.csv" validation="12" invert="no"/>
  <input size="6.4 mm" encoding="amplitude" threshold="0.5"/>
  <layers count="2" pixels="12x10" pitch="0.8 mm" spacing="8 mm" first="8 mm" last="8 mm"
          modulation="phase" model="pixel" bias="yes"/>
  <detectors size="1.6 mm" readout="single">
    <detector class="0" x="-2.4 mm" y="2.4 mm" sign="+1" size="1.6 mm"/>
    <detector class="1" x="2.4 mm" y="1.6 mm" sign="+1" size="1.6 mm"/>
    <detector class="2" x="0 mm" y="-2.4 mm" sign="+1" size="1.6 mm"/>
  </detectors>
  <train epochs="6" batch="8" schedule="linear" loss="sce" sampling="importance"
         parameterization="periodic" coarse="yes" whiten="yes"/>
  <harden epochs="1"/>
  <tolerances lateral="0.2 mm" trials="4" typical="no"/>
</design>
