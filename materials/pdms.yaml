kind: material
title: Polydimethylsiloxane (Sylgard 184)
aliases: sylgard-184
source: >
  Schneider et al., Sens. Actuators A 151, 95 (2009), doi 10.1016/j.sna.2009.01.026. Second-hand,
  through refractiveindex.info.
note: >
  n depends on the mixing ratio and the cure.
range: 350 nm to 700 nm
formula: sellmeier-2
coefficients: 0 1.0093 0.013185
typical:
  index: 0.01
