kind: printer
title: Prusa MK4 (filament), 0.4 mm nozzle
aliases: mk4, prusa-mk4-0.4
source: >
  The maker's specifications and slicer profiles; second-hand.
note: >
  The least pitch is the 0.45 mm line. PrusaSlicer 2.5 leaves lone pixels out under 0.8 mm, and
  distorted-pitch leaves room above that for wider lines. Layers of 0.05 to 0.3 mm can be
  chosen: set layer-height. The typical errors are our estimates for plates in a slotted holder.
technology: fdm
layer-height: 0.1 mm
least-layer-height: 0.05 mm
greatest-layer-height: 0.3 mm
first-layer: 0.2 mm
least-pitch: 0.45 mm
distorted-pitch: 1.1 mm
bed: 250 mm x 210 mm
typical:
  lateral: 0.2 mm
  axial: 0.3 mm
  rotation: 0.2 deg
  tilt: 0.2 deg
  input-shift: 0.2 mm
  detector-shift: 0.2 mm
  source-tilt: 0.1 deg
  source-curvature: 0.3 /m
  height: 30 um
  height-scale: 1%
  blur: 0.15 mm
