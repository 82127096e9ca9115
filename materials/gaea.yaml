kind: slm
title: Holoeye GAEA-2
aliases: gaea-2, holoeye-gaea
source: >
  The maker's specifications; second-hand.
note: >
  Measure sign and grey-2pi on your own unit: they differ between units and wavelengths. Panels
  typically leave 0.5 to 5% of the light unmodulated: give zero-order if you know yours. The
  typical errors are our estimates, with crosstalk of 0.4 pixels.
pixels: 4160 x 2464
pitch: 3.74 um
bits: 8 (typical)
formats: bmp, png
zero-order: 2% (typical)
polarisation: linear, along the liquid crystal's director (see the panel's data sheet)
typical:
  lateral: 1.87 um
  axial: 0.2 mm
  rotation: 0.03 deg
  input-shift: 1.87 um
  detector-shift: 3.74 um
  source-tilt: 0.03 mrad
  height-scale: 3%
  blur: 1.5 um
