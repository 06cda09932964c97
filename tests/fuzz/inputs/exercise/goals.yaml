kernel: transpose
arguments:
  - {input: in, type: float, shape: [height, width], fill: picture, range: [0, 1]}
  - {output: out, type: float, shape: [width, height]}
  - {number: width, type: int}
  - {number: height, type: int}
block: [32, 32]
covers: [width, height]
sizes:
  - {width: 96, height: 64}
  - {width: 97, height: 61}
  - {width: 1, height: 1}
  - {width: 3, height: 130}
  - {width: 259, height: 2}
timed: {width: 4096, height: 4096}
goals: {sector_use: 0.9, bank_conflicts: 0}
