kernel: sum
arguments:
  - {input: values, type: int, shape: count, range: [-100, 120]}
  - {output: total, type: int, shape: 1, fill: zeros}
  - {number: count, type: int}
block: 256
covers: count
sizes:
  - {count: 2000}
  - {count: 1}
  - {count: 33}
  - {count: 256}
  - {count: 257}
  - {count: 5003}
  - {count: 20011}
timed: {count: 33554432}
