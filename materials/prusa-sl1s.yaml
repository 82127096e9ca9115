kind: printer
title: Prusa SL1S (masked resin)
aliases: sl1s
source: >
  The maker's specifications and slicer profiles; second-hand.
note: >
  The pitch limits are one and three times the 50 um pixel. Layers of 25, 50 or 100 um can be
  chosen: set layer-height. The typical errors are our estimates for plates in a slotted holder.
technology: resin
layer-height: 50 um
least-layer-height: 25 um
greatest-layer-height: 0.1 mm
least-pitch: 50 um
distorted-pitch: 0.15 mm (typical)
bed: 127 mm x 80 mm
typical:
  lateral: 0.2 mm
  axial: 0.3 mm
  rotation: 0.2 deg
  tilt: 0.2 deg
  input-shift: 0.2 mm
  detector-shift: 0.2 mm
  source-tilt: 0.1 deg
  source-curvature: 0.3 /m
  height: 10 um
  height-scale: 1%
  blur: 25 um
