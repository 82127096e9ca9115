<?xml version="1.0" encoding="UTF-8"?>
<!-- A network in the Fourier plane of a 4f relay. The first lens lays the object's spectrum on two
     phase layers, and the second brings what they pass to the detectors. -->
<design version="1" name="fourier">
  <source wavelength="633 nm"/>
  <data dataset="fashion-sample"/>
  <optics>
    <gap length="100 mm"/>
    <lens focal-length="100 mm" diameter="25 mm"/>
    <gap length="100 mm"/>
    <layer pixels="96" pitch="16 um"/>
    <gap length="20 mm"/>
    <layer pixels="96" pitch="16 um"/>
    <gap length="50 mm"/>
    <lens focal-length="50 mm" diameter="25 mm"/>
    <gap length="50 mm"/>
  </optics>
</design>
