kind: material
title: Nanoscribe IP-Dip photoresist, cured
source: >
  Mavrona et al., Opt. Mater. Express 13, 3355 (2023), doi 10.1364/OME.500287, resampled and
  rounded. Second-hand, through refractiveindex.info.
table: |
  THz     n       k
  0.301   1.635   0.029
  0.4     1.627   0.029
  0.5     1.623   0.032
  0.6     1.619   0.035
  0.8     1.611   0.041
  1       1.606   0.048
  1.25    1.596   0.061
  1.5     1.586   0.062
typical:
  index: 0.01
