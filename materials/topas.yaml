kind: material
title: TOPAS cyclic olefin copolymer
aliases: coc
source: >
  ISRN Optics 2013, article 785162, table 1; second-hand.
note: >
  One measurement is held over the range, which is our estimate of where it stays close.
range: 0.3 THz to 1.5 THz
measured-at: 1 THz
n: 1.52
loss: 0.2 /cm
typical:
  index: 0.01
