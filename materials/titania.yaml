kind: material
title: Titanium dioxide film (TiO2)
aliases: tio2
source: >
  Sarkar et al., ACS Appl. Mater. Interfaces 11, 13752 (2019), doi 10.1021/acsami.8b20535,
  resampled and rounded. Second-hand, through refractiveindex.info.
note: >
  A 200 nm film on glass. n depends strongly on how the film is deposited; see also rutile.
table: |
  nm      n       k
  400     2.338   0
  425     2.285   0
  450     2.248   0
  500     2.197   0
  550     2.164   0
  600     2.142   0
  700     2.113   0
  800     2.095   0
  1000    2.076   0
  1300    2.062   0
  1600    2.056   0
typical:
  index: 0.05
