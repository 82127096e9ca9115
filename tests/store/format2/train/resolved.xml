<?xml version="1.0" encoding="UTF-8"?>
<!-- The design as compiled, with its presets and defaults filled in. -->
<design version="1" name="shapes" seed="1" task="classify">
  <source frequency="0.4 THz" merge="intensity"/>
  <data path="../shapes.csv" validation="12" invert="no"/>
  <input size="6.4 mm" encoding="amplitude"/>
  <optics model="pixel" bias="no">
    <gap length="8 mm"/>
    <layer pixels="12x10" pitch="0.8 mm" modulation="phase" fixed="no" surround="opaque"/>
    <gap length="30 mm"/>
    <lens focal-length="30 mm" diameter="25 mm"/>
    <mirror reflectance="100%"/>
    <gap length="30 mm"/>
    <layer pixels="8x6" pitch="1.6 mm" modulation="complex" fixed="no" surround="opaque"/>
    <gap length="16 mm"/>
  </optics>
  <detectors size="1.6 mm" span="4 mm" readout="single"/>
  <train epochs="6" batch="8" schedule="linear" loss="sce" sampling="importance"
         parameterization="periodic" coarse="yes" whiten="yes"/>
  <harden epochs="1"/>
  <tolerances lateral="0.2 mm" lens-shift="0.2 mm" trials="4" typical="no"/>
</design>
