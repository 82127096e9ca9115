<?xml version="1.0" encoding="UTF-8"?>
<!-- Two Holoeye PLUTO panels that sort clothes at 633 nm. A 4f relay, folded by a mirror, takes the
     beam from one to the other, and an iris stands in its Fourier plane. docs/tutorial-slm.md
     goes from this file to the bench. -->
<design version="1" name="slm-relay" seed="1">
  <source wavelength="633 nm"/>
  <data dataset="fashion-sample"/>
  <input encoding="amplitude" size="2 mm"/>
  <optics>
    <gap length="80 mm"/>
    <layer pixels="64" pitch="48 um"/>
    <gap length="150 mm"/>
    <lens focal-length="150 mm" diameter="25 mm"/>
    <gap length="150 mm"/>
    <aperture diameter="2.5 mm"/>
    <gap length="60 mm"/>
    <mirror diameter="25 mm" reflectance="97%"/>
    <gap length="90 mm"/>
    <lens focal-length="150 mm" diameter="25 mm"/>
    <gap length="300 mm"/>
    <layer pixels="64" pitch="48 um"/>
    <gap length="200 mm"/>
  </optics>
  <slm device="pluto" incidence="8 deg" kit="yes"/>
  <!-- What is left after alignment. Spacing the lenses to collimate the beam takes up most of a
       catalogue's 1% in focal length. -->
  <tolerances lens-shift="10 um" lens-axial="0.3 mm" focal-length="0.3%" mirror-tilt="0.03 mrad"
              aperture-shift="50 um" accept="75%"/>
</design>
