kernel: pack_mask
arguments:
  - {input: heights, type: float, shape: count, fill: picture, range: [0, 2]}
  - {output: mask, type: unsigned int, shape: words}
  - {number: ground, type: float, value: 0.75}
  - {number: count, type: int}
block: 256
covers: count
sizes:
  - {count: 4096, words: 128}
  - {count: 1, words: 1}
  - {count: 33, words: 2}
  - {count: 256, words: 8}
  - {count: 5003, words: 157}
timed: {count: 33554432, words: 1048576}
