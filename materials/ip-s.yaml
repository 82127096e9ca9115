kind: material
title: Nanoscribe IP-S photoresist, cured
source: >
  Mavrona et al., Opt. Mater. Express 13, 3355 (2023), doi 10.1364/OME.500287, resampled and
  rounded. Second-hand, through refractiveindex.info.
table: |
  THz     n       k
  0.301   1.619   0.030
  0.4     1.613   0.029
  0.5     1.610   0.031
  0.6     1.607   0.034
  0.8     1.603   0.039
  1       1.600   0.043
  1.25    1.593   0.054
  1.5     1.587   0.056
typical:
  index: 0.01
