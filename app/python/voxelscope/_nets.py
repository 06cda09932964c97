"""BEV pooling and sparse nets."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._calls import Report, call
from ._clouds import Cloud, Path, cloud_of, input_of, names_paths


@dataclass(frozen=True, eq=False)
class Bev:
    """A bird's-eye map."""

    #: [C, y, x], or [C, x, y] where the keyword axes or the convention says so.
    map: NDArray[np.float32] = field(repr=False)
    #: The outputs of any head, by name.
    head: dict[str, NDArray[np.float32]] = field(repr=False)
    report: Report


def bev(points: Any = None, *, rig: Path | None = None, features: Any = None, weights: Any = None,
        **flags: Any) -> Bev:
    """Pools camera features, or with no rig a LiDAR sweep, into a map.

    points: the sweep, in place of the rig's own. A fourth column is the intensity.
    rig: a rig's JSON, a KITTI calibration or "sample:street".
    features: [cameras, C, h, w]; by default they are made from the images.
    weights: [cameras, depths, h, w], for the method "lift-sum".

    The other keywords are the flags of `voxelscope-cli bev`. Those that name a .npy file take an array too.
    """
    names, clouds = input_of(points) if points is not None else (None, [])
    keywords = {"input": names, "rig": rig, "features": features, "weights": weights, **flags}
    report, arrays = call("bev", keywords, clouds, ("features", "weights", "map", "against", "fuse"))
    return Bev(arrays.pop("map"), {name.removeprefix("head "): array for name, array in arrays.items()}, report)


@dataclass(frozen=True, eq=False)
class SparseTensor:
    """Active sites, with a row of features for each."""

    #: [N, 4], as (batch, z, y, x).
    indices: NDArray[np.int32]
    #: [N, C].
    features: NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class Sparse(SparseTensor):
    """A net's output, with its input and every layer's output."""

    input: SparseTensor = field(repr=False)
    layers: list[SparseTensor] = field(repr=False)
    #: With backward=True: "input", and NAME.weight and NAME.bias for each layer that has them.
    gradients: dict[str, NDArray[np.float32]] = field(repr=False)
    report: Report = field(repr=False)


def sparse(points: Any = None, *, net: Path | Mapping[str, Any] | None = None, indices: Any = None,
           features: Any = None, shape: Sequence[int] | None = None, **flags: Any) -> Sparse:
    """Runs a sparse convolutional net on the voxels of points, or on indices and features in a grid of `shape`.

    points: one cloud, or a list of them as a batch.
    net: a JSON file, a dict in that form, or "preset:NAME".

    The other keywords are the flags of `voxelscope-cli sparse`. Those that name a .npy file take an array too.
    """
    names = None
    clouds: list[Any] = []
    if names_paths(points):
        names, clouds = input_of(points)
    elif points is not None:
        is_batch = isinstance(points, (list, tuple)) and all(isinstance(each, Cloud) or getattr(each, "ndim", 0) > 1
                                                             for each in points)
        clouds = [cloud_of(each)._native for each in (points if is_batch else [points])]
        names = [cloud.sources()[0] for cloud in clouds]
    keywords = {"input": names, "net": net, "indices": indices, "features": features, "shape": shape, **flags}
    report, arrays = call("sparse", keywords, clouds, ("indices", "features", "against", "against_indices", "gradient"))
    tensors = [SparseTensor(arrays[f"indices {i}"], arrays[f"features {i}"]) for i in range(len(report.layers) + 1)]
    gradients = {key.removeprefix("gradient "): array for key, array in arrays.items() if key.startswith("gradient ")}
    return Sparse(tensors[-1].indices, tensors[-1].features, tensors[0], tensors[1:], gradients, report)
