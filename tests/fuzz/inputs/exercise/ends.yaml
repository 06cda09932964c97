kernel: covariance
arguments:
  - {input: points, type: float3, shape: count, range: [1000, 1001]}
  - {input: ends, type: int, shape: voxels, fill: ends, range: [0, count]}
  - {output: out, type: float, shape: [voxels, 6]}
  - {number: voxels, type: int}
block: 128
covers: voxels
sizes:
  - {voxels: 48, count: 1000}
  - {voxels: 1, count: 1}
  - {voxels: 129, count: 200}
  - {voxels: 3, count: 900}
  - {voxels: 1001, count: 9000}
timed: {voxels: 262144, count: 8388608}
tolerance: 1e-4
