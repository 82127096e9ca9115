kind: lithography
title: Typical errors of etched masks on a contact aligner
source: >
  Typical figures, not checked against a source. Contact aligners hold 0.5 to 3 um, etch depth
  varies by 2 to 5%, and edges move by 0.1 to 0.5 um. The placement errors are our estimates for
  wafers stacked on their marks.
note: >
  Brought by a named material with method="binary".
typical:
  lateral: 2 um
  axial: 20 um
  rotation: 0.02 deg
  tilt: 0.02 deg
  input-shift: 2 um
  detector-shift: 2 um
  source-tilt: 0.03 mrad
  overlay: 1 um
  etch-depth: 3%
  cd-bias: 0.2 um
