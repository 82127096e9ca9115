<?xml version="1.0" encoding="UTF-8"?>
<!-- Five fused-silica wafers, each etched with three masks, that read chrome digits at 633 nm.
     `d2nnc-fetch mnist` gets the data. -->
<design version="1" name="mnist-litho" seed="1">
  <source wavelength="633 nm"/>
  <data dataset="mnist"/>
  <input encoding="amplitude" size="672 um" threshold="0.4"/>
  <layers count="5" pixels="200" pitch="8 um" spacing="12.5 mm"/>
  <detectors size="96 um"/>
  <lithography material="fused-silica" thickness="0.5 mm" levels="8" min-feature="2 um"/>
</design>
