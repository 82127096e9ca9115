kind: slm
title: Thorlabs EXULUS-HD2
aliases: exulus, thorlabs-exulus-hd2
source: >
  The maker's specifications; second-hand.
note: >
  Measure sign and grey-2pi on your own unit: they differ between units and wavelengths. Panels
  typically leave 0.5 to 5% of the light unmodulated: give zero-order if you know yours. The
  typical errors are our estimates, with crosstalk of 0.4 pixels.
pixels: 1920 x 1200
pitch: 8 um
bits: 8 (typical)
formats: bmp, png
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
