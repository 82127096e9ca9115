<?xml version="1.0" encoding="UTF-8"?>
<!-- Mengu et al.: Fashion-MNIST, complex modulation, 4 wavelengths between planes. -->
<design version="1" name="fashion-complex-4" seed="1">
  <source wavelength="0.75 mm"/>
  <data dataset="fashion-mnist"/>
  <input encoding="phase" size="44.52 lambda"/>
  <layers count="5" pixels="200" pitch="0.53 lambda" spacing="4 lambda" model="point" modulation="complex"/>
  <detectors size="6.4 lambda"/>
  <train epochs="3.5"/>
</design>
