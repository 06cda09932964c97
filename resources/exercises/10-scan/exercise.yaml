kernel: scan
arguments:
  - {input: values, type: int, shape: count, range: [0, 10]}
  - {output: sums, type: int, shape: count}
  - {number: count, type: int}
block: 256
covers: count
sizes:
  - {count: 2048}
  - {count: 1}
  - {count: 33}
  - {count: 256}
  - {count: 257}
  - {count: 5003}
timed: {count: 16777216}
