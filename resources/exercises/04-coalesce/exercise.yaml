kernel: blend
arguments:
  - {input: a, type: float, shape: [height, width], fill: picture, range: [0, 1]}
  - {input: b, type: float, shape: [height, width], range: [0, 1]}
  - {output: out, type: float, shape: [height, width]}
  - {number: width, type: int}
  - {number: height, type: int}
block: [32, 8]
covers: [width, height]
sizes:
  - {width: 96, height: 64}
  - {width: 97, height: 61}
  - {width: 1, height: 1}
  - {width: 3, height: 130}
  - {width: 259, height: 2}
timed: {width: 4096, height: 4096}
tolerance: 1e-6
goals: {sector_use: 0.9}
