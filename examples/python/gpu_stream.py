"""Times a stream of sweeps that are on the GPU already, from a CUDA tensor to CUDA tensors of centroids and normals.

    python3 gpu_stream.py 000000.bin 000001.bin 000002.bin
"""

import itertools
import statistics
import sys
import time

import torch
import voxelscope as vs

if __name__ == "__main__":
    sweeps = [torch.tensor(vs.read(path).points, device="cuda") for path in sys.argv[1:]]
    estimator = vs.Estimator(voxel=0.2, radius=0.6)
    laps = []
    for sweep in itertools.islice(itertools.cycle(sweeps), 600):
        start = time.perf_counter()
        result = estimator.compute(sweep)
        centroids, normals = result.centroids, result.normals
        torch.cuda.synchronize()
        laps.append(1000 * (time.perf_counter() - start))
    print(f"{torch.cuda.get_device_name()}: {statistics.median(laps[100:]):.3f} ms for {len(normals):,} normals")
