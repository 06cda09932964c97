"""Voxel normals in NumPy, as a side for Voxelscope. Change it, save it, and watch the window follow:

    voxelscope scan.pcd --against 'run:python3 normals.py {input} {output} {voxel} {radius}'
"""

import itertools
import sys
import time

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def centroids_of(points: NDArray[np.float32], voxel: float) -> Floats:
    cells = np.floor(points * (np.float32(1) / np.float32(voxel)))
    owner = np.unique(cells, axis=0, return_inverse=True)[1].ravel()
    sums = np.stack([np.bincount(owner, points[:, axis]) for axis in range(3)], axis=1)
    return np.asarray(sums / np.bincount(owner)[:, None])


def pairs_within(places: Floats, radius: float) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Each place with each of its neighbours, itself included, from the 27 cells around it."""
    cells = ((places - places.min(axis=0)) // radius).astype(np.int64) + 1
    steps = np.cumprod([1, *(cells.max(axis=0)[:2] + 2)])
    keys = cells @ steps
    order = np.argsort(keys)
    queries, others = [], []
    for offset in itertools.product((-1, 0, 1), repeat=3):
        first = np.searchsorted(keys[order], keys + steps @ offset)
        counts = np.searchsorted(keys[order], keys + steps @ offset, side="right") - first
        query = np.repeat(np.arange(len(places)), counts)
        other = order[np.arange(len(query)) + np.repeat(first - counts.cumsum() + counts, counts)]
        near = ((places[query] - places[other]) ** 2).sum(axis=1) < radius ** 2
        queries.append(query[near])
        others.append(other[near])
    return np.concatenate(queries), np.concatenate(others)


def normals_at(centroids: Floats, radius: float, viewpoint: Floats) -> Floats:
    query, other = pairs_within(centroids, radius)
    counts = np.bincount(query)
    offsets = (centroids[other] - centroids[query]).T
    offsets -= np.stack([np.bincount(query, row) / counts for row in offsets])[:, query]
    covariances = np.array([[np.bincount(query, a * b) for a in offsets] for b in offsets]).T
    normals = np.linalg.eigh(covariances)[1][:, :, 0]
    normals[((viewpoint - centroids) * normals).sum(axis=1) < 0] *= -1
    normals[counts < 3] = np.nan
    return np.asarray(normals)


def main(source: str, target: str, voxel: str, radius: str) -> None:
    with open(source, "rb") as file:
        header, _, data = file.read().partition(b"DATA binary\n")
    viewpoint = np.array([float(word) for word in header.split(b"VIEWPOINT")[1].split()[:3]])
    start = time.perf_counter()
    centroids = centroids_of(np.frombuffer(data, np.float32).reshape(-1, 3), float(voxel))
    middle = time.perf_counter()
    normals = normals_at(centroids, float(radius), viewpoint)
    print("voxelscope-time voxels", 1000 * (middle - start))
    print("voxelscope-time normals", 1000 * (time.perf_counter() - middle))
    np.savetxt(target, np.hstack([centroids, normals]), fmt="%.9g", header="x y z nx ny nz", comments="")


if __name__ == "__main__":
    main(*sys.argv[1:])
