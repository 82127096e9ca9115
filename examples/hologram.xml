<?xml version="1.0" encoding="UTF-8"?>
<!-- One frame for an SLM, which turns a square, even beam into a letter F. -->
<design version="1" name="hologram" seed="1" task="image">
  <source wavelength="532 nm"/>
  <data path="hologram-beam.png" targets="hologram-target.png"/>
  <input size="2.048 mm"/>
  <layers count="1" pixels="128" pitch="16 um" first="10 mm" last="80 mm"/>
  <sensor size="1.024 mm"/>
  <slm device="pluto"/>
</design>
