<?xml version="1.0" encoding="UTF-8"?>
<!-- ONNet: 47-class EMNIST at one frequency. -->
<design version="1" name="emnist-one-frequency" seed="1">
  <source frequency="0.4 THz"/>
  <data dataset="emnist-balanced"/>
  <input encoding="intensity" size="20 mm"/>
  <layers count="5" pixels="56" pitch="0.35715 mm" spacing="30 mm" model="point"/>
  <detectors size="0.7143 mm" span="18 mm"/>
  <train epochs="3" coarse="no" whiten="no"/>
</design>
