<?xml version="1.0" encoding="UTF-8"?>
<!-- Five printed plates that read foil stencils of digits at 0.4 THz.
     `d2nnc-fetch mnist` gets the data. -->
<design version="1" name="mnist-thz" seed="1">
  <source frequency="0.4 THz"/>
  <data dataset="mnist"/>
  <input encoding="amplitude" size="42 mm" threshold="0.4"/>
  <layers count="5" pixels="200" pitch="0.5 mm" spacing="45 mm"/>
  <detectors size="6 mm"/>
  <print material="veroblackplus" printer="objet30" base="0.5 mm"/>
  <tolerances lateral="0.3 mm" axial="0.5 mm" height="20 um" trials="40"/>
</design>
