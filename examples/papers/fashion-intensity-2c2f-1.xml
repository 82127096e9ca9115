<?xml version="1.0" encoding="UTF-8"?>
<!-- The network of fashion-hybrid-2c2f-1, but grey sets the intensity that the object passes. -->
<design version="1" name="fashion-intensity-2c2f-1" seed="1">
  <source wavelength="0.75 mm"/>
  <data dataset="fashion-mnist"/>
  <input encoding="intensity" size="44.52 lambda"/>
  <layers count="5" pixels="200" pitch="0.53 lambda" spacing="40 lambda" model="point"/>
  <sensor pixels="10" size="53.3 lambda"/>
  <head type="2c2f-1"/>
  <train epochs="15" exact="12%" batch="128" rate="0.06"/>
</design>
