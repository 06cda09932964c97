"""Tensors that are on a GPU stay there."""

import shutil
import subprocess

import numpy as np
import pytest
import voxelscope as vs

from conftest import ROOT, hills

SIZES = {"voxel": 0.05, "radius": 0.15}
ARRAYS = ("centroids", "normals", "curvature", "status", "point_normals")
pytestmark = pytest.mark.skipif("cuda" not in vs.backends(), reason="there is no usable GPU")


@pytest.fixture(params=["torch", "cupy"])
def to_gpu(request):
    module = pytest.importorskip(request.param)
    return module.asarray if request.param == "cupy" else lambda array: module.from_numpy(array).cuda()


def assert_same(result, expected):
    for name in ARRAYS:
        array = getattr(result, name)
        assert array.__dlpack_device__()[0] == 2, name
        np.testing.assert_array_equal(array.get() if hasattr(array, "get") else array.cpu(), getattr(expected, name))


@pytest.mark.parametrize("method", ["radius", "knn", "auto"])
def test_gives_the_cpus_bits(to_gpu, points, method):
    points[7] = np.nan
    expected = vs.normals(points, voxel=0.05, method=method, orient="viewpoint", backend="cpu")
    assert_same(vs.normals(to_gpu(points), voxel=0.05, method=method), expected)


def test_takes_any_stride_or_type(to_gpu, points):
    expected = vs.normals(points, orient="viewpoint", backend="cpu", **SIZES)
    wide = to_gpu(np.hstack([points, points, points[:, :1]]))
    for tensor in (wide, wide[:, 3:6], to_gpu(points.T.copy()).T, to_gpu(points.astype(np.float64))):
        assert_same(vs.normals(tensor, **SIZES), expected)
    half = points.astype(np.float16)
    assert_same(vs.normals(to_gpu(half), **SIZES), vs.normals(half, orient="viewpoint", **SIZES))


@pytest.mark.parametrize("flags", [{}, {"voxel": 0}, {"orient": "consistent", **SIZES}, {"backend": "cpu", **SIZES}])
def test_goes_by_the_host_where_it_must(to_gpu, points, flags):
    assert_same(vs.normals(to_gpu(points), **flags), vs.normals(points, **{"orient": "viewpoint", **flags}))


def test_results_outlive_later_frames(to_gpu):
    estimator = vs.Estimator(**SIZES)
    frames = [hills(count, seed=count) for count in (9000, 30000, 1, 12000)]
    for result, frame in zip([estimator.compute(to_gpu(frame)) for frame in frames], frames):
        assert_same(result, vs.normals(frame, orient="viewpoint", backend="cpu", **SIZES))


def test_waits_for_work_on_the_current_stream(points):
    torch = pytest.importorskip("torch")
    source = torch.from_numpy(points).cuda()
    tensor = torch.zeros_like(source).requires_grad_()
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(100_000_000)
        assert_same(vs.normals(tensor + source, **SIZES), vs.normals(points, orient="viewpoint", **SIZES))


def test_compares_a_function_of_tensors(to_gpu, points):
    ours = vs.normals(to_gpu(points), **SIZES)
    found = vs.compare(ours, lambda points, voxel: vs.normals(points, voxel=voxel, radius=0.1))
    assert [each.cause for each in found.diagnosis] == ["radius"]


@pytest.mark.skipif(not shutil.which("nvcc"), reason="there is no nvcc")
def test_the_cuda_example_agrees(points, tmp_path):
    subprocess.run(["nvcc", "-O2", ROOT / "examples/own-estimator/normals.cu", "-o", tmp_path / "normals"], check=True)
    found = vs.compare(points, f"run:{tmp_path}/normals {{input}} {{output}} {{voxel}} {{radius}}", **SIZES)
    assert found.p95_deg < 0.01 and found.diagnosis == [] and found.report.runs[1].self_reported[0].name == "kernel"
