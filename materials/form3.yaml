kind: printer
title: Formlabs Form 3 (laser resin)
source: >
  The maker's specifications and slicer profiles; second-hand.
note: >
  The pitch limits are one and three times the 85 um spot. Layers of 25 to 300 um can be chosen:
  set layer-height. The typical errors are our estimates for plates in a slotted holder.
technology: resin
layer-height: 50 um
least-layer-height: 25 um
greatest-layer-height: 0.3 mm
least-pitch: 85 um
distorted-pitch: 0.255 mm (typical)
bed: 145 mm x 145 mm
typical:
  lateral: 0.2 mm
  axial: 0.3 mm
  rotation: 0.2 deg
  tilt: 0.2 deg
  input-shift: 0.2 mm
  detector-shift: 0.2 mm
  source-tilt: 0.1 deg
  source-curvature: 0.3 /m
  height: 15 um
  height-scale: 1%
  blur: 40 um
