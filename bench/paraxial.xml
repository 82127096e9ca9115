<?xml version="1.0" encoding="UTF-8"?>
<!-- A paraxial network to time: the geometry of examples/mnist-slm.xml. -->
<design version="1" name="paraxial">
  <source wavelength="532 nm"/>
  <data dataset="fashion-sample"/>
  <input encoding="amplitude" size="1.344 mm"/>
  <layers count="5" pixels="200" pitch="16 um" spacing="60 mm"/>
  <detectors size="192 um"/>
  <train sampling="uniform" coarse="no" whiten="no"/>
</design>
