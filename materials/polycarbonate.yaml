kind: material
title: Polycarbonate
aliases: pc
source: >
  ISRN Optics 2013, article 785162, table 1; second-hand.
note: >
  One measurement is held over the range, which is our estimate of where it stays close.
range: 0.8 THz to 1.2 THz
measured-at: 1 THz
n: 1.65
loss: 12 /cm
typical:
  index: 0.02
