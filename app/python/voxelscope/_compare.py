"""Two sets of normals side by side, and one estimator over many settings."""

import inspect
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from . import _native
from ._calls import Record, Report, call, flag_of, is_path, words_of
from ._clouds import Cloud, cloud_of, cloud_of_columns, input_of
from ._frameworks import Gpu, to_numpy
from ._normals import Normals, keywords_of


class Comparison(Record):
    """The keys of the JSON's comparison, such as mean_deg, p95_deg and diagnosis. It prints as the command's text."""

    #: All of the JSON, with both runs and any gate.
    report: Report

    def __repr__(self) -> str:
        return self.report.text


def _vectors(name: str, array: Any, widths: tuple[int, ...] = (3,)) -> Any:
    array = to_numpy(array)
    if array.ndim != 2 or array.shape[1] not in widths:
        wanted = " or ".join(f"[N, {width}]" for width in widths)
        raise ValueError(f"{name} must have the shape {wanted}, and not {list(array.shape)}")
    return array


def rows_of(other: Any, name: str, places: Callable[[], Sequence[Any]]) -> _native.Cloud:
    """`places()` gives what normals alone may belong to, the likeliest first."""
    if isinstance(other, Cloud):
        return other._native
    extra = {}
    if isinstance(other, Normals):
        positions, directions = other.centroids, other.normals
        extra = {"curvature": other.curvature}
    elif hasattr(other, "points") and hasattr(other, "normals"):
        positions, directions = other.points, other.normals
    elif isinstance(other, (tuple, list)) and len(other) == 2:
        positions, directions = other
    else:
        array = _vectors("the other side, if it is no pair of centroids and normals,", other, (6, 3))
        positions, directions = array[:, :3], array[:, -3:]
        if array.shape[1] == 3:
            positions = next((each for each in places() if len(each) == len(array)), None)
        if positions is None:
            raise ValueError(f"{len(array):,} normals are neither one for each voxel nor one for each point; "
                             "give their positions too, as (centroids, normals)")
    positions, directions = _vectors("centroids", positions), _vectors("normals", directions)
    if len(positions) != len(directions):
        raise ValueError(f"there are {len(positions):,} centroids and {len(directions):,} normals")
    columns = dict(zip(("x", "y", "z", "nx", "ny", "nz"), [*positions.T, *directions.T]))
    return cloud_of_columns(name, {**columns, **extra}, is_result=True)


def _run_function(function: Callable[..., Any], points: Any, settings: dict[str, Any]) -> Any:
    """It gets those of the settings that it has a parameter for."""
    parameters = inspect.signature(function).parameters
    takes_all = any(each.kind is each.VAR_KEYWORD for each in parameters.values())
    return function(points, **{key: value for key, value in settings.items() if takes_all or key in parameters})


def _finite_points(cloud: Cloud) -> Any:
    return cloud.points[np.isfinite(cloud.points).all(axis=1)]


def _name_of(other: Any) -> str:
    return f"{getattr(other, '__name__', type(other).__name__)}()" if callable(other) else "arrays"


def compare_report(result: Any, other: Any, flags: dict[str, Any]) -> Report:
    """Side A is computed again, with the same bits, so that its rules can be changed one at a time."""
    points = result._points if isinstance(result, Normals) else result
    if isinstance(result, Normals):
        changed = {flag_of(key) for key in flags}
        own = {key: value for key, value in result.settings.items() if flag_of(key) not in changed}
        flags = {"backend": result.backend, **own, **flags}
    if other is None or is_path(other):
        names, clouds = input_of(points)
        return call("normals", {"input": names, "against": other, **flags}, clouds)[0]

    cloud, name = cloud_of(points), _name_of(other)
    given = points if Gpu.of(points) else _finite_points(cloud)
    if callable(other):
        known = {key: flags.get(key) for key in ("voxel", "radius", "normal_radius", "method", "neighbours")}
        request = _native.Request(words_of(known))
        settings = request.settings() or request.settings_for(cloud._native)
        other = _run_function(other, given, keywords_of(settings.flags()))
    ours = [result] if isinstance(result, Normals) else []
    rows = rows_of(other, name, lambda: [*(each.centroids for each in ours), cloud.points, given[:, :3]])
    return call("normals", {"input": cloud._native.sources(), "against": name, **flags}, [cloud._native], rows=rows)[0]


def compare(result: Any, other: Any, **flags: Any) -> Comparison:
    """Measures the angles from our normals to another side's, and says in .diagnosis why they differ.

    result: what normals() returned, or points, with the keywords of normals().
    other: (centroids, normals); an array [V, 6]; normals alone, for each voxel or each point; an Open3D cloud;
        another Normals; a function f(points, voxel=, radius=) that returns any of those; or a name as on the command
        line, such as "pcl", "truth", a file or "run:COMMAND".

    The other keywords are the flags of `voxelscope-cli normals`, such as same_centroids or save_report.
    """
    if isinstance(other, Normals) and isinstance(result, tuple):
        raise TypeError("give what normals() returned first, and your own side second")
    if other is None:
        raise TypeError("there is no other side to compare with")
    report = compare_report(result, other, flags)
    comparison = Comparison(report.comparison)
    comparison.report = report
    return comparison


def sweep(points: Any, *, voxel: Sequence[float] | None = None, radius: Sequence[float] | None = None,
          backend: str | Callable[..., Any] | None = None, **flags: Any) -> Report:
    """Measures error and time for each voxel size and radius, and suggests a pair.

    backend may also be "run:COMMAND", or a function as for compare(). The other keywords are the flags of
    `voxelscope-cli sweep`, such as method and measure.
    """
    names, clouds = input_of(points)
    keywords = {"input": names, "voxel": voxel, "radius": radius, "backend": backend, **flags}
    if not callable(backend):
        return call("sweep", keywords, clouds)[0]
    function = backend

    def run(cloud: _native.Cloud, settings: _native.Settings) -> _native.Cloud:
        given = _finite_points(Cloud(cloud))
        answer = _run_function(function, given, keywords_of(settings.flags()))
        return rows_of(answer, _name_of(function), lambda: [given])

    return call("sweep", {**keywords, "backend": _name_of(function)}, clouds, function=run)[0]
