<design version="1" name="tiny">
  <source frequency="0.4 THz"/>
  <data dataset="fashion-sample" train-limit="64" validation="16" test-limit="16"/>
  <input size="8 mm"/>
  <layers count="2" pixels="32" pitch="0.4 mm" spacing="6 mm"/>
  <detectors size="1.2 mm"/>
  <train epochs="1"/>
  <print material="veroblackplus" printer="objet30"/>
</design>
