kernel: voxel_keys
arguments:
  - {input: points, type: float3, shape: count, range: [-140, 140]}
  - {output: keys, type: unsigned int, shape: count}
  - {number: voxel, type: float, value: 0.25}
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
timed: {count: 8388608}
