<?xml version="1.0" encoding="UTF-8"?>
<!-- Masks from another program, rounded to 16 levels of etched silica with no training. Compile it
     from imported-masks.npy, as docs/masks.md shows. imported-masks.py made those. -->
<design version="1" name="imported">
  <source wavelength="633 nm"/>
  <data dataset="fashion-sample"/>
  <input size="224 um"/>
  <!-- They were trained 3 mm apart in air. Here the light meets each after a wafer of 0.5 mm, which
       spreads it as 0.343 mm of air would. -->
  <layers count="2" pixels="48" pitch="8 um" first="2.657 mm" spacing="3.157 mm" last="3.5 mm"/>
  <detectors size="32 um">
    <detector class="0" x="-64 um" y="64 um"/>
    <detector class="1" x="0 um" y="64 um"/>
    <detector class="2" x="64 um" y="64 um"/>
    <detector class="3" x="-96 um" y="0 um"/>
    <detector class="4" x="-32 um" y="0 um"/>
    <detector class="5" x="32 um" y="0 um"/>
    <detector class="6" x="96 um" y="0 um"/>
    <detector class="7" x="-64 um" y="-64 um"/>
    <detector class="8" x="0 um" y="-64 um"/>
    <detector class="9" x="64 um" y="-64 um"/>
  </detectors>
  <train epochs="0"/>
  <quantize epochs="0"/>
  <lithography material="fused-silica" thickness="0.5 mm" levels="16" formats="gds npy"/>
  <tolerances typical="no"/>
</design>
