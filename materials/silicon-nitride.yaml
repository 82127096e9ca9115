kind: material
title: Silicon nitride film (Si3N4)
aliases: si3n4
source: >
  Luke et al., Opt. Lett. 40, 4823 (2015), doi 10.1364/OL.40.004823. Second-hand, through
  refractiveindex.info.
note: >
  A 340 nm film on oxide. n depends on how the film is deposited.
range: 310 nm to 5.504 um
formula: sellmeier
coefficients: 0 3.0249 0.1353406 40314 1239.842
typical:
  index: 0.02
