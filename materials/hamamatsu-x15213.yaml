kind: slm
title: Hamamatsu X15213
aliases: x15213
source: >
  The maker's specifications; second-hand.
note: >
  Its flatness map may wrap at the 2 pi code, not at 256: set correction-wrap. Measure sign and
  grey-2pi on your own unit: they differ between units and wavelengths. Panels typically leave 0.5
  to 5% of the light unmodulated: give zero-order if you know yours. The typical errors are our
  estimates, with crosstalk of 0.4 pixels.
pixels: 1272 x 1024
pitch: 12.5 um
bits: 8
formats: bmp, png
zero-order: 2% (typical)
polarisation: linear, along the liquid crystal's director (see the panel's data sheet)
typical:
  lateral: 6.25 um
  axial: 0.2 mm
  rotation: 0.03 deg
  input-shift: 6.25 um
  detector-shift: 12.5 um
  source-tilt: 0.03 mrad
  height-scale: 3%
  blur: 5 um
