kernel: blur
arguments:
  - {input: in, type: unsigned char, shape: [height, width], fill: picture}
  - {output: out, type: unsigned char, shape: [height, width]}
  - {number: width, type: int}
  - {number: height, type: int}
block: [16, 16]
covers: [width, height]
sizes:
  - {width: 96, height: 64}
  - {width: 97, height: 61}
  - {width: 1, height: 1}
  - {width: 3, height: 130}
  - {width: 259, height: 2}
timed: {width: 3840, height: 2160}
goals: {reads_per_value: 2}
