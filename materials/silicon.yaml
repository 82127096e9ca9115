kind: material
title: Crystalline silicon; high-resistivity at THz
aliases: si, hrfz-silicon
source: >
  Infrared, at 26 C: Edwards and Ochoa, Appl. Opt. 19, 4130 (1980), doi 10.1364/AO.19.004130.
  Second-hand, through refractiveindex.info. THz: n from Giles (1995), second-hand; k from the
  float-zone silicon of Franta et al., Appl. Surf. Sci. 421, 405 (2017), at 1 THz.
note: >
  No loss is given in the infrared, although silicon absorbs beyond about 7 um. Doped wafers
  absorb strongly at THz.
bands:
  - range: 2.4373 um to 25 um
    formula: herzberger
    coefficients: 3.41983 0.159906 -0.123109 1.26878e-6 -1.95104e-9
  - range: 0.6 THz to 2.5 THz
    n: 3.416
    k: 0.00006
typical:
  index: 0.002
