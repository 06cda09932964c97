"""Voxel normals, once or for a stream of frames."""

import enum
import threading
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from . import _native
from ._calls import warn, words_of
from ._clouds import cloud_of
from ._frameworks import Gpu

#: These need the whole cloud on the host.
_ON_HOST = {"auto", "consistent", "outward", "inward"}


class Status(enum.IntEnum):
    """What Normals.status holds."""

    OK = 0
    #: The neighbours lie along a line, so the direction cannot be trusted.
    UNSTABLE = 1
    #: There are fewer than three neighbours, and the normal is NaN.
    NONE = 2


class Normals:
    """A row for each occupied voxel. The arrays are NumPy's, or for points on a GPU, their framework's and there."""

    def __init__(self, points: Any, flags: dict[str, str], backend: str, size: int,
                 array: Callable[[str], Any]) -> None:
        self._points = points
        self._flags = flags
        self._size = size
        self._array = array
        #: The backend that computed it.
        self.backend = backend

    @cached_property
    def centroids(self) -> Any:
        """[V, 3]: the mean of each voxel's points. It is float32, or float64 far from zero."""
        return self._array("centroids")

    @cached_property
    def normals(self) -> Any:
        """[V, 3], of unit length, or NaN where there is none."""
        return self._array("normals")

    @cached_property
    def curvature(self) -> Any:
        """[V]: the smallest eigenvalue over the sum of all three."""
        return self._array("curvature")

    @cached_property
    def status(self) -> Any:
        """[V] of uint8: see Status."""
        return self._array("status")

    @cached_property
    def point_normals(self) -> Any:
        """[N, 3]: for each input point in order, its voxel's normal or NaN."""
        return self._array("point_normals")

    @property
    def settings(self) -> dict[str, Any]:
        """The keywords that give this result again, with any that were suggested."""
        return keywords_of(self._flags)

    def __len__(self) -> int:
        return self._size

    def __repr__(self) -> str:
        return f"<voxelscope.Normals of {len(self):,} voxels by {self.backend}, with {self.settings}>"


def keywords_of(flags: dict[str, str]) -> dict[str, Any]:
    keywords: dict[str, Any] = {}
    for flag, text in flags.items():
        key = flag.removeprefix("--").removeprefix("normal-").replace("-", "_")
        keywords[key] = {"method": str, "orient": str, "neighbours": int, "scales": int}.get(key, float)(text)
    return keywords


class Estimator:
    """Normals for frame after frame. It keeps its buffers, and takes the keywords of normals().

    Sizes that are not given are suggested from the first frame, and then kept.
    """

    def __init__(self, *, voxel: float | None = None, radius: float | None = None, **flags: Any) -> None:
        self._lock = threading.Lock()
        self._engine_key: tuple[str, int] | None = None
        self._stream: tuple[Any, int] | None = None
        self._ask({"voxel": voxel, "radius": radius, **flags})

    def _ask(self, keywords: dict[str, Any]) -> None:
        request = _native.Request(words_of(keywords))
        key = (request.backend(), request.threads())
        if key != self._engine_key:
            self._engine, self._engine_key = _native.Engine(*key), key
        self._request, self._backend, self._orient = request, key[0], keywords.get("orient")
        self._keep(request.settings())

    def _keep(self, settings: _native.Settings | None) -> None:
        """Points on a GPU face the viewpoint by default, since the automatic rule would take them to the host."""
        self._for_host = self._for_gpu = (settings, settings.flags()) if settings else None
        self._stays_on_gpu = False
        if settings is None:
            return
        if self._orient is None:
            settings = settings.facing_viewpoint()
        flags = settings.flags()
        self._for_gpu = settings, flags
        self._stays_on_gpu = self._engine.on_gpu() and flags["--voxel"] != "0" and flags["--orient"] not in _ON_HOST

    def compute(self, points: Any) -> Normals:
        """The normals of one frame. Results that are still held never change."""
        gpu = Gpu.of(points)
        with self._lock:
            if gpu and self._stays_on_gpu and points.ndim == 2 and len(points) > 0 and points.shape[1] >= 3:
                narrow = gpu.as_points(points)
                if narrow is not None:
                    return self._on_device(gpu, narrow)
            return self._on_host(points, gpu)

    __call__ = compute

    def _on_host(self, points: Any, gpu: Gpu | None) -> Normals:
        cloud = cloud_of(points)
        if self._for_host is None:
            self._keep(self._request.settings_for(cloud._native))
        assert self._for_host and self._for_gpu
        settings, flags = self._for_gpu if gpu else self._for_host
        result = self._engine.compute(cloud._native, settings)
        warn(result.warnings())

        def array(name: str) -> Any:
            values = np.asarray(getattr(result, name)())
            return gpu.copy_of(values) if gpu else values

        return Normals(cloud, flags, result.backend, result.size(), array)

    def _on_device(self, gpu: Gpu, points: Any) -> Normals:
        assert self._for_gpu
        settings, flags = self._for_gpu
        stream = gpu.stream()
        # The last frame's arrays may still be being filled from the engine's buffers.
        if self._stream is not None and self._stream[1] != stream[1]:
            self._stream[0].synchronize()
        self._stream = stream
        count, voxels = len(points), 0
        data: Any = None

        def allocate(found: int) -> Any:
            nonlocal voxels, data
            voxels, data = found, gpu.empty_bytes(29 * found + 12 * count)
            return gpu.capsule(data)

        self._engine.compute_on_device(gpu.capsule(points), stream[1], settings, allocate)
        floats = gpu.as_floats(data[:28 * voxels + 12 * count])

        def array(name: str) -> Any:
            if name == "status":
                return data[4 * len(floats):]
            if name == "curvature":
                return floats[6 * voxels + 3 * count:]
            first = 3 * voxels * ("centroids", "normals", "point_normals").index(name)
            return floats[first:first + 3 * (count if name == "point_normals" else voxels)].reshape(-1, 3)

        return Normals(points, flags, self._backend, voxels, array)


_kept = threading.local()


def normals(points: Any, *, voxel: float | None = None, radius: float | None = None, method: str | None = None,
            orient: str | Sequence[float] | None = None, backend: str | None = None, **flags: Any) -> Normals:
    """Averages the points in each voxel, and fits a normal at each of those centroids.

    points: an array [N, 3 or more] of any stride or number type, a CUDA tensor of PyTorch or CuPy, a Cloud or a path.
    voxel: the cells' edge, or 0 for a fit at every point. With one of voxel and radius, the radius is three voxels.
        With neither, both are suggested from the spacing and the noise.
    method: "radius", "knn", "capped", "growing", "multi-scale" or "auto".
    orient: "auto", "viewpoint", "consistent", "up", an axis such as "+z", or a point. By default it is "auto",
        but "viewpoint" for points on a GPU.
    backend: one of backends(); by default the fastest.

    The other keywords are neighbours, growth, scales, scale_step and threads.
    """
    keywords = dict(flags, voxel=voxel, radius=radius, method=method, orient=orient, backend=backend)
    asked = [(key, value) for key, value in keywords.items() if value is not None]
    plain = all(isinstance(value, (int, float, str)) for _, value in asked)
    # Each thread keeps one engine, so that a loop of calls allocates no more than an Estimator does.
    if not hasattr(_kept, "estimator"):
        _kept.estimator = Estimator(**keywords)
    elif not plain or asked != _kept.asked:
        _kept.asked = None
        _kept.estimator._ask(keywords)
    _kept.asked = asked if plain and _kept.estimator._for_host is not None else None
    result: Normals = _kept.estimator.compute(points)
    return result
