kind: material
title: Polytetrafluoroethylene
aliases: teflon
source: >
  ISRN Optics 2013, article 785162, table 1; second-hand.
note: >
  One measurement is held over the range, which is our estimate of where it stays close. The
  source gives a loss of 0.3 to 2 /cm at 1 THz, and 1 /cm stands for it.
range: 0.3 THz to 1.5 THz
measured-at: 1 THz
n: 1.45
loss: 1 /cm (typical)
typical:
  index: 0.02
