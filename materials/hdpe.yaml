kind: material
title: High-density polyethylene
aliases: polyethylene
source: >
  From 1.5 THz up: Smith and Loewenstein, Appl. Opt. 14, 1335 (1975), doi 10.1364/AO.14.001335,
  resampled. Second-hand, through refractiveindex.info. At 1 THz: ISRN Optics 2013, article
  785162, table 1; second-hand.
note: >
  Below 1.5 THz one measurement is held over the range, which is our estimate of where it stays
  close. The source gives a loss of 0.3 to 2 /cm at 1 THz, and 1 /cm stands for it.
bands:
  - table: |
      um      n       k
      40      1.519   0.0020
      47.62   1.521   0.0027
      62.5    1.521   0.0019
      83.33   1.520   0.0017
      125     1.521   0.0017
      200     1.518   0.0022
  - range: 0.3 THz to 1.5 THz
    measured-at: 1 THz
    n: 1.53
    loss: 1 /cm (typical)
typical:
  index: 0.01
