kind: material
title: SU-8 3000 epoxy photoresist
source: >
  MicroChem SU-8 3000 data sheet, 2011. Second-hand, through refractiveindex.info.
note: >
  No loss is given; the resist absorbs below 400 nm.
range: 320 nm to 1.7 um
formula: cauchy
coefficients: 1.5525 0.00629 -2 0.0004 -4
typical:
  index: 0.01
