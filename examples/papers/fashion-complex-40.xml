<?xml version="1.0" encoding="UTF-8"?>
<!-- Mengu et al.: Fashion-MNIST, complex modulation, 40 wavelengths between planes. -->
<design version="1" name="fashion-complex-40" seed="1">
  <source wavelength="0.75 mm"/>
  <data dataset="fashion-mnist"/>
  <input encoding="phase" size="44.52 lambda"/>
  <layers count="5" pixels="200" pitch="0.53 lambda" spacing="40 lambda" model="point" modulation="complex"/>
  <detectors size="6.4 lambda"/>
  <train epochs="12" exact="12%" scale="12"/>
  <augment shift="1%"/>
</design>
