<?xml version="1.0" encoding="UTF-8"?>
<!-- Three ideal phase masks, trained so that the output plane shows the object. -->
<design version="1" name="imager" seed="1" task="image">
  <source frequency="0.4 THz"/>
  <data dataset="fashion-sample"/>
  <input encoding="intensity" size="22.4 mm"/>
  <layers count="3" pixels="96" pitch="0.4 mm" spacing="10 mm"/>
</design>
