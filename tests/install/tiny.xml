<design version="1" name="tiny">
  <source frequency="0.4 THz"/>
  <data dataset="fashion-sample" train-limit="64" validation="16" test-limit="16"/>
  <input size="10 mm" threshold="0.3"/>
  <layers count="2" pixels="32" pitch="0.5 mm" spacing="8 mm"/>
  <detectors size="1.5 mm"/>
  <train epochs="1"/>
  <print material="veroblackplus" printer="objet30"/>
</design>
