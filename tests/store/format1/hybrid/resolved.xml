<?xml version="1.0" encoding="UTF-8"?>
<!-- The design as compiled, with its presets and defaults filled in. -->
<design version="1" name="shapes" seed="1" task="classify">
  <source frequency="0.4 THz" merge="intensity"/>
  <data path="../shapes.csv" validation="12" invert="no"/>
  <input size="6.4 mm" encoding="amplitude" threshold="0.5"/>
  <layers count="2" pixels="12" pitch="0.8 mm" spacing="8 mm" first="8 mm" last="8 mm"
          modulation="phase" model="pixel" bias="no"/>
  <sensor pixels="3" size="7.2 mm"/>
  <head type="fc"/>
  <train epochs="6" batch="8" schedule="linear" sampling="importance" parameterization="periodic"
         coarse="yes" whiten="yes"/>
  <harden epochs="1"/>
  <tolerances lateral="0.2 mm" trials="4" typical="no"/>
</design>
