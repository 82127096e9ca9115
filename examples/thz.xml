<?xml version="1.0" encoding="UTF-8"?>
<!-- The quick start: three printed plates that sort foil stencils of clothes at 0.4 THz, trained
     on the sample that comes with the program. -->
<design version="1" name="thz" seed="1">
  <source frequency="0.4 THz"/>
  <data dataset="fashion-sample"/>
  <input encoding="amplitude" size="28 mm" threshold="0.3"/>
  <layers count="3" pixels="100" pitch="0.5 mm" spacing="22 mm"/>
  <detectors size="3 mm"/>
  <print material="veroblackplus" printer="objet30" base="0.5 mm"/>
  <tolerances lateral="0.2 mm" axial="0.3 mm" height="20 um" trials="40"/>
</design>
