kind: material
title: Crystalline germanium
aliases: ge
source: >
  Burnett et al., Proc. SPIE 9974, 99740X (2016), doi 10.1117/12.2237978, at 22 C. Second-hand,
  through refractiveindex.info.
range: 2 um to 14 um
formula: sellmeier-2
coefficients: 0 0.4886331 1.393959 14.5142535 0.1626427 0.0091224 752.190
typical:
  index: 0.002
