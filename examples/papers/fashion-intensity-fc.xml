<?xml version="1.0" encoding="UTF-8"?>
<!-- The network of fashion-hybrid-fc, but grey sets the intensity that the object passes. -->
<design version="1" name="fashion-intensity-fc" seed="1">
  <source wavelength="0.75 mm"/>
  <data dataset="fashion-mnist"/>
  <input encoding="intensity" size="44.52 lambda"/>
  <layers count="5" pixels="200" pitch="0.53 lambda" spacing="40 lambda" model="point"/>
  <sensor pixels="10" size="53.3 lambda"/>
  <head type="fc"/>
  <train epochs="15" batch="128" rate="0.06"/>
  <augment shift="1%"/>
</design>
