<?xml version="1.0" encoding="UTF-8"?>
<!-- Fashion-MNIST at the four frequencies of ONNet, through one printed stack. -->
<design version="1" name="fashion-four-shared" seed="1">
  <source masks="shared" merge="modulus">
    <channel frequency="0.30 THz"/>
    <channel frequency="0.35 THz"/>
    <channel frequency="0.40 THz"/>
    <channel frequency="0.42 THz"/>
  </source>
  <data dataset="fashion-mnist"/>
  <input encoding="intensity" size="20 mm"/>
  <layers count="5" pixels="56" pitch="0.35715 mm" spacing="30 mm" model="point"/>
  <detectors size="0.7143 mm" span="18 mm"/>
  <print material="veroblackplus" layer-height="0.016 mm" base="0.5 mm"/>
  <train epochs="3" coarse="no" whiten="no"/>
</design>
