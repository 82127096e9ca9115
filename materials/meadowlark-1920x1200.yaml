kind: slm
title: Meadowlark 1920 x 1200
aliases: meadowlark-1200
source: >
  The maker's specifications; second-hand. The 10-bit packing is that of the OpenWFS driver
  (github.com/IvoVellekoop/openwfs, pull request 73).
note: >
  Some controllers take 10 bits: set bits, and the frames are packed for them. Its .lut files map
  grey to voltage, and are not phase tables. Measure sign and grey-2pi on your own unit: they
  differ between units and wavelengths. Panels typically leave 0.5 to 5% of the light unmodulated:
  give zero-order if you know yours. The typical errors are our estimates, with crosstalk of 0.4
  pixels.
pixels: 1920 x 1200
pitch: 8 um (typical)
bits: 8
formats: meadowlark, bmp, png
zero-order: 2% (typical)
polarisation: linear, along the liquid crystal's director (see the panel's data sheet)
typical:
  lateral: 4 um
  axial: 0.2 mm
  rotation: 0.03 deg
  input-shift: 4 um
  detector-shift: 8 um
  source-tilt: 0.03 mrad
  height-scale: 3%
  blur: 3.2 um
