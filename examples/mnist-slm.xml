<?xml version="1.0" encoding="UTF-8"?>
<!-- Five Holoeye PLUTO panels that read digits at 532 nm. A neuron is 2 x 2 panel pixels.
     `d2nnc-fetch mnist` gets the data. -->
<design version="1" name="mnist-slm" seed="1">
  <source wavelength="532 nm"/>
  <data dataset="mnist"/>
  <input encoding="amplitude" size="1.344 mm"/>
  <layers count="5" pixels="200" pitch="16 um" spacing="60 mm"/>
  <detectors size="192 um"/>
  <slm device="pluto"/>
</design>
