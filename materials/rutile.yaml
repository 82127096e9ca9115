kind: material
title: Rutile crystal (TiO2), ordinary ray
source: >
  Devore, J. Opt. Soc. Am. 41, 416 (1951), doi 10.1364/JOSA.41.000416. Second-hand, through
  refractiveindex.info.
note: >
  Birefringent: this holds for light along the optic axis.
range: 430 nm to 1.53 um
formula: general
coefficients: 5.913 0.2441 0 0.0803 1
typical:
  index: 0.002
