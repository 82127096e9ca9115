kind: material
title: Zinc selenide (ZnSe), CVD
aliases: znse
source: >
  Connolly, diBenedetto and Donadio, Proc. SPIE 181, 141 (1979), at 23 C, as fitted by Tatian,
  Appl. Opt. 23, 4477 (1984), doi 10.1364/AO.23.004477. Second-hand, through refractiveindex.info.
range: 540 nm to 18.2 um
formula: sellmeier
coefficients: 0 4.45813734 0.200859853 0.467216334 0.391371166 2.89566290 47.1362108
typical:
  index: 0.001
