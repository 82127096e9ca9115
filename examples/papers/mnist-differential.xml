<?xml version="1.0" encoding="UTF-8"?>
<!-- Li et al.: MNIST, with a pair of detectors for each class. -->
<design version="1" name="mnist-differential" seed="1">
  <source wavelength="0.75 mm"/>
  <data dataset="mnist"/>
  <input encoding="amplitude" size="44.52 lambda"/>
  <layers count="5" pixels="200" pitch="0.53 lambda" spacing="40 lambda" model="point"/>
  <detectors size="6.4 lambda" readout="differential"/>
  <train epochs="15" exact="15%" scale="8"/>
  <augment shift="3%" rotation="6 deg" stretch="6%"/>
</design>
