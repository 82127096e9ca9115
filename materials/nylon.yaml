kind: material
title: Nylon filament, printed solid
aliases: polyamide
source: >
  n: Busch et al., doi 10.1007/s10762-014-0113-9; second-hand. The loss is a typical figure, not
  checked against a source.
note: >
  One measurement is held over the range, which is our estimate of where it stays close. Voids
  between printed lines lower n, and brands differ, so measure your own print.
range: 0.3 THz to 0.6 THz
measured-at: 0.5 THz
n: 1.72
loss: 9 /cm (typical)
typical:
  index: 0.03
