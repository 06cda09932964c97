"""Times Voxelscope and Open3D in one run, from an array of points to arrays of centroids and normals.

    python3 against_open3d.py scan.bin
"""

import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import open3d as o3d  # type: ignore[import]
import voxelscope as vs

VOXEL, RADIUS = 0.2, 0.6


def with_open3d(points: Any) -> tuple[Any, Any]:
    cloud = o3d.geometry.PointCloud(o3d.utility.Vector3dVector(points.astype(np.float64))).voxel_down_sample(VOXEL)
    cloud.estimate_normals(o3d.geometry.KDTreeSearchParamRadius(RADIUS))
    cloud.orient_normals_towards_camera_location()
    return np.asarray(cloud.points), np.asarray(cloud.normals)


def with_voxelscope(points: Any, **flags: Any) -> tuple[Any, Any]:
    result = vs.normals(points, voxel=VOXEL, radius=RADIUS, **flags)
    return result.centroids, result.normals


def median_ms(work: Callable[[], object]) -> float:
    laps = []
    for _ in range(21):
        start = time.perf_counter()
        work()
        laps.append(1000 * (time.perf_counter() - start))
    return statistics.median(laps[1:])


if __name__ == "__main__":
    scan = vs.read(sys.argv[1]).points
    print(f"Open3D {o3d.__version__}: {median_ms(lambda: with_open3d(scan)):.1f} ms")
    for orient in ("viewpoint", "auto"):
        ms = median_ms(lambda: with_voxelscope(scan, orient=orient))
        print(f"Voxelscope, {vs.backends()[0]}, facing {orient}: {ms:.1f} ms")
