kind: material
title: Yttrium aluminium garnet crystal
source: >
  Hrabovsky et al., Opt. Mater. Express 11, 1218 (2021), doi 10.1364/OME.417670. Second-hand,
  through refractiveindex.info.
range: 193 nm to 1.69 um
formula: general
coefficients: 1.882 1.404 2 0.1338 2 0 0 0 0 -0.0137 2
typical:
  index: 0.001
