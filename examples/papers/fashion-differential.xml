<?xml version="1.0" encoding="UTF-8"?>
<!-- Li et al.: Fashion-MNIST, with a pair of detectors for each class. -->
<design version="1" name="fashion-differential" seed="1">
  <source wavelength="0.75 mm"/>
  <data dataset="fashion-mnist"/>
  <input encoding="phase" size="44.52 lambda"/>
  <layers count="5" pixels="200" pitch="0.53 lambda" spacing="40 lambda" model="point"/>
  <detectors size="6.4 lambda" readout="differential"/>
  <train epochs="15" exact="12%" scale="12"/>
  <augment shift="1%"/>
</design>
