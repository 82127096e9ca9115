kind: material
title: Poly(methyl methacrylate)
aliases: acrylic
source: >
  Visible and near infrared, at 20 C: Beadie et al., Appl. Opt. 54, F139 (2015), doi
  10.1364/AO.54.00F139. Second-hand, through refractiveindex.info. At 1 THz: ISRN Optics 2013,
  article 785162, table 1; second-hand.
note: >
  Near 1 THz one measurement is held over the range, which is our estimate of where it stays
  close.
bands:
  - range: 420 nm to 1.62 um
    formula: polynomial
    coefficients: 2.1778 6.1209e-3 2 -1.5004e-3 4 2.3678e-2 -2 -4.2137e-3 -4
      7.3417e-4 -6 -4.5042e-5 -8
  - range: 0.8 THz to 1.2 THz
    measured-at: 1 THz
    n: 1.60
    loss: 14 /cm
typical:
  index: 0.005
