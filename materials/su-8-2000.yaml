kind: material
title: SU-8 2000 epoxy photoresist, uncured
aliases: su-8
source: >
  MicroChem SU-8 2000 data sheet, 2011. Second-hand, through refractiveindex.info.
note: >
  Curing changes n. No loss is given; the resist absorbs below 400 nm.
range: 320 nm to 800 nm
formula: cauchy
coefficients: 1.566 0.00796 -2 0.00014 -4
typical:
  index: 0.01
