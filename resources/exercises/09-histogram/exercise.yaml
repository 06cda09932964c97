kernel: histogram
arguments:
  - {input: values, type: unsigned char, shape: count, fill: picture}
  - {output: bins, type: unsigned int, shape: 256, fill: zeros}
  - {number: count, type: int}
block: 256
covers: count
sizes:
  - {count: 4096}
  - {count: 1}
  - {count: 33}
  - {count: 256}
  - {count: 257}
  - {count: 5003}
  - {count: 20011}
timed: {count: 33554432}
