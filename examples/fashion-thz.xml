<?xml version="1.0" encoding="UTF-8"?>
<!-- Five printed plates that sort clothes at 0.4 THz.
     `d2nnc-fetch fashion-mnist` gets the data. -->
<design version="1" name="fashion-thz" seed="1">
  <source frequency="0.4 THz"/>
  <data dataset="fashion-mnist"/>
  <input encoding="amplitude" size="33.6 mm"/>
  <layers count="5" pixels="200" pitch="0.4 mm" spacing="30 mm"/>
  <detectors size="4.8 mm"/>
  <print material="veroblackplus" printer="objet30" base="0.5 mm"/>
  <tolerances lateral="0.3 mm" axial="0.5 mm" height="20 um"/>
</design>
