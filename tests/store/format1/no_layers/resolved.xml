<?xml version="1.0" encoding="UTF-8"?>
<!-- The design as compiled, with its presets and defaults filled in. -->
<design version="1" name="shapes" seed="1" task="classify">
  <source frequency="0.4 THz" merge="intensity"/>
  <data path="../shapes.csv" validation="12" invert="no"/>
  <input size="6.4 mm" encoding="amplitude"/>
  <layers count="0" pixels="200" pitch="76.1904761904762 um" modulation="phase" model="pixel"
          bias="no"/>
  <sensor pixels="3" size="6.4 mm"/>
  <head type="fc"/>
  <train epochs="6" batch="8" schedule="linear" sampling="importance" parameterization="periodic"
         coarse="yes" whiten="yes"/>
  <harden epochs="0"/>
  <tolerances detector-noise="1%" trials="4" typical="no"/>
</design>
