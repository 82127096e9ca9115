kind: material
title: Stratasys VeroBlackPlus RGD875 photopolymer
aliases: rgd875, veroblack
source: >
  Lin et al., Science 361, 1004 (2018). Second-hand, from reproductions of that paper.
note: >
  One measurement is held over the range, which is our estimate of where it stays close. Over the
  same range the cured acrylates ip-s and ip-dip change by about 0.01 in n and 0.003 in k. Cure
  dose alone moved another resin from n = 1.65 to 1.80 (doi 10.1016/j.optcom.2024.131262), so
  measure your own batch.
range: 0.3 THz to 0.5 THz
measured-at: 0.4 THz
n: 1.7227
k: 0.0311
typical:
  index: 0.02
