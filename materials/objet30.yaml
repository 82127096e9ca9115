kind: printer
title: Stratasys Objet30 (PolyJet)
aliases: polyjet
source: >
  Pitch limits: PubMed Central article PMC8071569; second-hand.
note: >
  Some models also print 16 um layers: set layer-height. The typical errors are our estimates for
  plates in a slotted holder.
technology: polyjet
layer-height: 28 um (typical)
least-layer-height: 16 um
greatest-layer-height: 28 um (typical)
least-pitch: 0.21 mm
distorted-pitch: 0.42 mm
bed: 294 mm x 192 mm (typical)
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
  height-scale: 0.5%
  blur: 50 um
