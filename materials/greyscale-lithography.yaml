kind: lithography
title: Typical errors of greyscale laser writing
source: >
  Our estimates for a direct laser writer, and for wafers stacked on their marks.
note: >
  Brought by a named material with method="greyscale".
typical:
  lateral: 2 um
  axial: 20 um
  rotation: 0.02 deg
  tilt: 0.02 deg
  input-shift: 2 um
  detector-shift: 2 um
  source-tilt: 0.03 mrad
  height: 20 nm
  height-scale: 3%
  blur: 0.4 um
