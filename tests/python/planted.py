"""An estimator that shares no code with the engine, with a switch for each usual mistake."""

import sys

import numpy as np

from conftest import ROOT

sys.path.append(str(ROOT / "examples/own-estimator"))
from normals import pairs_within  # noqa: E402


def centroids_of(points, voxel, cells="floor"):
    scaled = points.astype(np.float32) * (np.float32(1) / np.float32(voxel))
    index = {"floor": lambda: np.floor(scaled),
             "truncate": lambda: np.trunc(scaled) + 0,
             "round": lambda: np.floor(scaled + 0.5),
             "lowest": lambda: np.floor((points.astype(float) - points.min(axis=0)) / voxel)}[cells]()
    owner = np.unique(index, axis=0, return_inverse=True)[1].ravel()
    sums = np.stack([np.bincount(owner, points[:, axis]) for axis in range(3)], axis=1)
    return (sums / np.bincount(owner)[:, None]).astype(np.float32).astype(float)


def covariances_of(centroids, query, other, uncentred):
    values = centroids[other].astype(np.float32) if uncentred else centroids[other] - centroids[query]
    sums, products = np.zeros((len(centroids), 3), values.dtype), np.zeros((len(centroids), 3, 3), values.dtype)
    np.add.at(sums, query, values)
    np.add.at(products, query, values[:, :, None] * values[:, None, :])
    counts = np.maximum(np.bincount(query, minlength=len(centroids)), 1).astype(values.dtype)[:, None]
    means = sums / counts
    return (products / counts[:, None] - means[:, :, None] * means[:, None, :]).astype(float)


def estimate(points, voxel, radius, *, cells="floor", with_query=True, axis=0, uncentred=False, viewpoint=(0, 0, 0),
             placeholder=np.nan, scale=1, shift=(0, 0, 0), block=None):
    centroids = centroids_of(points, voxel, cells)
    query, other = pairs_within(centroids, radius)
    if not with_query:
        query, other = query[query != other], other[query != other]
    normals = np.linalg.eigh(covariances_of(centroids, query, other, uncentred))[1][:, :, axis]
    if viewpoint is not None:
        normals[((viewpoint - centroids) * normals).sum(axis=1) < 0] *= -1
    normals[np.bincount(query, minlength=len(centroids)) < 3] = placeholder
    if block:
        normals[(len(normals) - 20) // block * block:] = 0
    return centroids * scale + shift, normals
