kind: material
title: Fused silica (SiO2)
aliases: silica, sio2, fused-quartz
source: >
  To 3.71 um, at 20 C: Malitson, J. Opt. Soc. Am. 55, 1205 (1965), doi 10.1364/JOSA.55.001205.
  THz: Franta et al., Proc. SPIE 9890, 989014 (2016), doi 10.1117/12.2227580, resampled and
  rounded. Second-hand, through refractiveindex.info.
note: >
  No loss is given below 3.71 um; grades that hold water absorb near 2.7 um.
bands:
  - range: 210 nm to 3.71 um
    formula: sellmeier
    coefficients: 0 0.6961663 0.0684043 0.4079426 0.1162414 0.8974794 9.896161
  - table: |
      THz     n       k
      2.4     1.960   0.0101
      3       1.965   0.0129
      4       1.977   0.0176
      5       1.993   0.0229
      6       2.016   0.0296
typical:
  index: 0.0001
