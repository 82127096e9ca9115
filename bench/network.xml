<?xml version="1.0" encoding="UTF-8"?>
<!-- The network that is timed: five layers of 200 x 200 points, as in the literature. -->
<design version="1" name="bench">
  <source frequency="0.4 THz"/>
  <data dataset="fashion-sample"/>
  <input encoding="amplitude" size="44.52 lambda"/>
  <layers count="5" pixels="200" pitch="0.53 lambda" spacing="40 lambda" model="point"/>
  <detectors size="6.36 lambda" span="44.52 lambda"/>
  <train sampling="uniform" coarse="no" whiten="no"/>
</design>
