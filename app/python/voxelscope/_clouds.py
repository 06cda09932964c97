"""Point clouds, from files and from arrays."""

import errno
import os
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._calls import is_path, warn, words_of
from ._frameworks import to_numpy

Path = str | os.PathLike[str]


class Cloud:
    """The points of a file, with what it says of them. It goes wherever points do."""

    def __init__(self, native: _native.Cloud) -> None:
        self._native = native

    @cached_property
    def points(self) -> NDArray[Any]:
        """[N, 3], in the file's order: float32, or float64 where that is needed. Points that are left out are NaN.

        It is read-only, since the cloud would not follow a change. Copy it, and pass the copy.
        """
        points = np.asarray(self._native.points())
        points.flags.writeable = False
        return points

    @cached_property
    def fields(self) -> dict[str, NDArray[Any]]:
        """Every other value by its name, as [N], and any colour as "rgb", [N, 3]."""
        return {name: np.asarray(block) for name, block in self._native.fields().items()}

    @property
    def unit(self) -> str:
        """The symbol of the points' unit, such as "m"."""
        return self._native.unit()

    @property
    def viewpoint(self) -> tuple[float, float, float]:
        """Where the file puts the sensor."""
        return self._native.viewpoint()

    def __len__(self) -> int:
        return self._native.size()

    def __repr__(self) -> str:
        return f"<voxelscope.Cloud of {len(self):,} points>"


def read(path: Path | Sequence[Path], **flags: Any) -> Cloud:
    """Reads any format that the command line does, or a sample such as "sample:room". Several paths are merged.

    The keywords are those for reading and filtering: topic, frame, columns, unit, keep_class and so on.
    """
    paths: Any = [path] if is_path(path) else path
    names = [os.fsencode(each) for each in paths]
    if not names:
        raise ValueError("there is no file to read")
    require_files(names)
    cloud = _native.read(names, words_of(flags))
    warn(cloud.warnings())
    return Cloud(cloud)


def require_files(paths: Sequence[Any]) -> None:
    for path in map(os.fsdecode, paths):
        if not path.startswith("sample:") and not os.path.exists(path):
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), path)


def names_paths(points: Any) -> bool:
    return is_path(points) or (isinstance(points, (list, tuple)) and len(points) > 0 and all(map(is_path, points)))


def cloud_of_columns(name: str, columns: Mapping[str, Any], rows: int = 1, is_result: bool = False) -> _native.Cloud:
    described = []
    for column, values in columns.items():
        values = to_numpy(values)
        kind = values.dtype
        if kind.kind not in "fiu":
            raise TypeError(f"{name} must hold numbers, and not {kind}")
        if kind.kind == "f" and kind.itemsize not in (4, 8):
            kind = np.dtype(np.float32 if kind.itemsize < 4 else np.float64)
        values = (values.copy() if values.strides[0] < 0 else values).astype(kind.newbyteorder("="), copy=False)
        described.append((column, values.dtype.name, values))
    return _native.cloud_of_columns(name, described, rows, is_result)


def cloud_of(points: Any) -> Cloud:
    """A cloud, a path, a structured array with x, y and z, an Open3D cloud, or an array whose last axis starts so."""
    if isinstance(points, Cloud):
        return points
    if names_paths(points):
        return read(points)
    array = to_numpy(getattr(points, "points", points))
    names = array.dtype.names
    if names is None and (array.ndim not in (2, 3) or array.shape[-1] < 3):
        raise ValueError(f"points must have the shape [N, 3 or more], and these have {list(array.shape)}")
    if names is None and array.ndim == 2 and array.shape[0] == 3 and array.shape[1] > 16:
        raise ValueError(f"points must have the shape [N, 3], and these have {list(array.shape)}; transpose them")
    if names is None:
        grid = array.shape[:-1]
        flat = array.reshape(-1, array.shape[-1])
        # KITTI's sweeps have four columns, and nuScenes' five.
        labels = ["x", "y", "z", "intensity"][:4 if array.shape[-1] in (4, 5) else 3]
        columns = {label: flat[:, i] for i, label in enumerate(labels)}
    else:
        grid = array.shape
        columns = {name: array[name].reshape(-1) for name in names if array.dtype[name].kind in "fiu"}
    cloud = cloud_of_columns("points", columns, rows=max(1, grid[0]) if len(grid) == 2 else 1)
    warn(cloud.warnings())
    return Cloud(cloud)


def input_of(points: Any) -> tuple[list[Any], list[_native.Cloud]]:
    """What --input names, and the cloud that stands in for it. Files are left to the command."""
    if names_paths(points):
        paths = [points] if is_path(points) else list(points)
        require_files(paths)
        return paths, []
    cloud = cloud_of(points)._native
    return list(cloud.sources()), [cloud]
