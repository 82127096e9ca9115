<?xml version="1.0" encoding="UTF-8"?>
<!-- Mengu et al.: MNIST, phase modulation, 40 wavelengths between planes. -->
<design version="1" name="mnist-phase-40" seed="1">
  <source wavelength="0.75 mm"/>
  <data dataset="mnist"/>
  <input encoding="amplitude" size="44.52 lambda"/>
  <layers count="5" pixels="200" pitch="0.53 lambda" spacing="40 lambda" model="point"/>
  <detectors size="6.4 lambda"/>
  <train basis="yes" epochs="0.3" batch="64" rate="0.25"/>
</design>
