<?xml version="1.0" encoding="UTF-8"?>
<!-- Mengu et al.: a short run on Fashion-MNIST, for comparing heads, sensors and front ends. -->
<design version="1" name="fashion-hybrid-short" seed="1">
  <source wavelength="0.75 mm"/>
  <data dataset="fashion-mnist"/>
  <input encoding="amplitude" size="44.52 lambda"/>
  <layers count="5" pixels="200" pitch="0.53 lambda" spacing="40 lambda" model="point"/>
  <sensor pixels="10" size="53.3 lambda"/>
  <head type="fc"/>
  <train epochs="0.5"/>
</design>
