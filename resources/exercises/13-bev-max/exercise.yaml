kernel: bev_max
arguments:
  - {input: features, type: float, shape: [samples, channels], range: [0, 1]}
  - {input: cells, type: int, shape: samples, range: [-8, area]}
  - {output: map, type: float, shape: [area, channels], fill: zeros}
  - {number: channels, type: int}
  - {number: samples, type: int}
block: [32, 8]
covers: [channels, samples]
sizes:
  - {samples: 160, channels: 64, area: 48}
  - {samples: 1, channels: 1, area: 1}
  - {samples: 301, channels: 3, area: 2}
  - {samples: 97, channels: 33, area: 200}
timed: {samples: 262144, channels: 64, area: 16384}
