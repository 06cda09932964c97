"""Voxel normals, BEV maps and sparse convolutions on the GPU and the CPU, and why two results differ.

    import voxelscope as vs
    result = vs.normals(points, voxel=0.2, radius=0.6)
    print(vs.compare(result, my_normals))

Keywords are the flags of voxelscope-cli, with _ for -.
"""

from . import _native
from ._calls import Record, Report, VoxelscopeWarning
from ._clouds import Cloud, read
from ._compare import Comparison, compare, sweep
from ._nets import Bev, Sparse, SparseTensor, bev, sparse
from ._normals import Estimator, Normals, Status, normals
from ._show import show
from ._spconv import from_spconv

__version__: str = _native.version

__all__ = [
    "Bev", "Cloud", "Comparison", "Estimator", "Normals", "Record", "Report", "Sparse", "SparseTensor", "Status",
    "VoxelscopeWarning", "backends", "bev", "compare", "from_spconv", "normals", "read", "show", "sparse", "sweep",
]


def backends() -> list[str]:
    """The backends for normals that can run here, the fastest first."""
    return _native.backends()
