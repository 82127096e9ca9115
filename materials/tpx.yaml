kind: material
title: Polymethylpentene (TPX)
aliases: polymethylpentene
source: >
  Smith and Loewenstein, Appl. Opt. 14, 1335 (1975), doi 10.1364/AO.14.001335, resampled.
  Second-hand, through refractiveindex.info.
table: |
  um      n       k
  30.3    1.448   0.0021
  40      1.449   0.0026
  50      1.450   0.0028
  62.5    1.447   0.0033
  83.33   1.446   0.0043
  100     1.446   0.0049
  125     1.446   0.0064
  166.67  1.446   0.0084
  200     1.447   0.0095
typical:
  index: 0.01
