<?xml version="1.0" encoding="UTF-8"?>
<!-- ONNet: 47-class EMNIST at four frequencies, with a stack for each. -->
<design version="1" name="emnist-four-separate" seed="1">
  <source masks="separate" merge="modulus">
    <channel frequency="0.30 THz"/>
    <channel frequency="0.35 THz"/>
    <channel frequency="0.40 THz"/>
    <channel frequency="0.42 THz"/>
  </source>
  <data dataset="emnist-balanced"/>
  <input encoding="intensity" size="20 mm"/>
  <layers count="5" pixels="56" pitch="0.35715 mm" spacing="30 mm" model="point"/>
  <detectors size="0.7143 mm" span="18 mm"/>
  <train epochs="3" coarse="no" whiten="no"/>
</design>
