kernel: mirror
arguments:
  - {input: in, type: uchar4, shape: [height, pitch], fill: picture}
  - {output: out, type: uchar4, shape: [height, width]}
  - {number: width, type: int}
  - {number: height, type: int}
  - {number: pitch, type: int}
block: [16, 16]
covers: [width, height]
sizes:
  - {width: 90, height: 64, pitch: 96}
  - {width: 97, height: 61, pitch: 128}
  - {width: 1, height: 1, pitch: 1}
  - {width: 3, height: 130, pitch: 4}
  - {width: 259, height: 2, pitch: 259}
timed: {width: 3840, height: 2160, pitch: 3872}
