kind: material
title: SCHOTT N-BK7 borosilicate crown glass
aliases: n-bk7
source: >
  SCHOTT glass catalogue, 2017; k resampled and rounded. Second-hand, through
  refractiveindex.info.
range: 300 nm to 2.5 um
formula: sellmeier-2
coefficients: 0 1.03961212 0.00600069867 0.231792344 0.0200179144 1.01046945 103.560653
table: |
  um      k
  0.3     2.9e-6
  0.32    6.7e-7
  0.35    9.3e-8
  0.38    2.1e-8
  0.4     1.0e-8
  0.58    9.3e-9
  1.06    1.0e-8
  1.53    9.8e-8
  1.97    1.1e-6
  2.325   4.3e-6
  2.5     8.1e-6
typical:
  index: 0.0005
