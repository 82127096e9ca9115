kind: material
title: DuPont Kapton HN polyimide
aliases: polyimide
source: >
  Sahin, Nahar and Sertel, J. Infrared Millim. Terahertz Waves 40, 557 (2019), doi
  10.1007/s10762-019-00584-2, resampled and rounded. Second-hand, through refractiveindex.info.
table: |
  THz     n       k
  0.1     1.848   0.0006
  0.2     1.851   0.0034
  0.3     1.851   0.0059
  0.4     1.848   0.0082
  0.6     1.848   0.0121
  0.8     1.843   0.0151
  1       1.841   0.0173
  1.25    1.834   0.0188
  1.5     1.826   0.0185
typical:
  index: 0.01
