<?xml version="1.0" encoding="UTF-8"?>
<design version="1" name="tiny-hybrid">
  <source frequency="0.4 THz"/>
  <data dataset="fashion-sample" train-limit="800" validation="100"/>
  <input size="16 mm"/>
  <layers count="2" pixels="32" pitch="0.8 mm" spacing="20 mm"/>
  <sensor pixels="8x6" size="20 mm x 15 mm"/>
  <head type="fc"/>
  <train epochs="2"/>
</design>
