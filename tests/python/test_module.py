import os
import signal
import subprocess
import sys
import threading

import numpy as np
import pytest
import voxelscope as vs

from conftest import ROOT, cli_json, hills, program, real_file
from planted import estimate

SIZES = {"voxel": 0.05, "radius": 0.15}


def same_bits(a, b):
    return a.dtype == b.dtype and np.array_equal(a, b, equal_nan=True)


@pytest.mark.parametrize("method", ["radius", "knn", "capped", "growing", "multi-scale", "auto"])
@pytest.mark.parametrize("voxel", [0.05, 0, None])
def test_gives_the_command_lines_bits(tmp_path, method, voxel):
    points = hills(5000)
    np.save(tmp_path / "in.npy", points)
    cli_json("normals", "--input", tmp_path / "in.npy", "--method", method, "--save-points", tmp_path / "out.npy",
             *(["--voxel", voxel] if voxel is not None else []))
    saved = np.load(tmp_path / "out.npy")
    result = vs.normals(points, voxel=voxel, method=method)
    assert same_bits(result.point_normals, np.stack([saved[name] for name in ("nx", "ny", "nz")], axis=1))
    assert same_bits(vs.normals(points, **result.settings).normals, result.normals)


def test_fits_a_sphere():
    points = np.random.default_rng(1).normal(size=(40000, 3))
    result = vs.normals(points / np.linalg.norm(points, axis=1, keepdims=True), orient=(0, 0, 0), **SIZES)
    assert (result.status == vs.Status.OK).all() and result.curvature.max() < 0.01
    assert (result.normals * result.centroids).sum(axis=1).max() < -0.99


def structured(points):
    records = np.zeros(len(points), [("ring", "u1"), ("x", "f4"), ("y", "f4"), ("z", "f4"), ("name", "U2")])
    records["x"], records["y"], records["z"] = points.T
    return records


@pytest.mark.parametrize("layout", [
    np.asfortranarray, structured, np.ndarray.tolist,
    lambda p: p.astype(np.float64), lambda p: p.astype(np.longdouble), lambda p: p.astype(">f4"),
    lambda p: p[::-1], lambda p: p[:, ::-1].copy()[:, ::-1], lambda p: np.repeat(p, 2, axis=1)[:, ::2],
    lambda p: np.hstack([p, p[:, :1]]), lambda p: p.reshape(40, -1, 3),
])
def test_takes_any_stride_or_type(points, layout):
    expected = vs.normals(points, orient="viewpoint", **SIZES)
    assert same_bits(vs.normals(layout(points), orient="viewpoint", **SIZES).normals, expected.normals)


def test_takes_half_precision(points):
    half = points.astype(np.float16)
    assert same_bits(vs.normals(half, **SIZES).normals, vs.normals(half.astype(np.float32), **SIZES).normals)


def test_keeps_millimetres_far_from_zero(points):
    shift = np.array([512_000.0, 5_403_000.0, 0])
    near, far = (vs.normals(points + each, voxel=0.0625, orient="up") for each in (0.0, shift))
    assert far.centroids.dtype == np.float64 and np.abs(far.centroids - shift - near.centroids).max() < 1e-3
    assert vs.compare(far, (far.centroids, far.normals)).max_deg < 1e-3


def test_gives_nan_to_points_that_are_not_finite(points):
    points[5] = np.nan
    assert np.isnan(vs.normals(points, **SIZES).point_normals[4:7, 0]).tolist() == [False, True, False]


def test_takes_no_points():
    with pytest.warns(vs.VoxelscopeWarning):
        assert vs.normals(np.empty((0, 3)), **SIZES).normals.shape == (0, 3)


def test_an_estimator_keeps_the_first_frames_sizes_and_its_results():
    estimator = vs.Estimator()
    first, second = estimator.compute(hills(seed=1)), estimator.compute(hills(4000, seed=2))
    assert second.settings == first.settings != vs.normals(hills(4000, seed=2)).settings
    assert same_bits(first.normals, vs.normals(hills(seed=1)).normals)


def test_reads_fields_and_filters(tmp_path):
    (tmp_path / "é.csv").write_text("x;y;z;intensity\n1,5;2;3;7\n4;5;6;9\n")
    cloud = vs.read(tmp_path / "é.csv", keep_range="intensity=8:")
    assert cloud.fields["intensity"].tolist() == [7, 9]
    assert same_bits(cloud.points, np.float32([[np.nan] * 3, [4, 5, 6]]))


def test_reads_a_las_file_in_float64():
    cloud = vs.read(real_file("las/autzen-utm.las"))
    assert len(cloud) == 1065 and cloud.fields["rgb"].shape == (1065, 3)
    assert cloud.points[:, 1].min() == pytest.approx(4877429.62, abs=1e-3)


@pytest.mark.parametrize("call, kind, words", [
    (lambda p: vs.read("no-such.pcd"), FileNotFoundError, "no-such.pcd"),
    (lambda p: vs.read(__file__), RuntimeError, "test_module.py"),
    (lambda p: vs.normals(p, voxel=-1), ValueError, "voxel"),
    (lambda p: vs.normals(p, vixel=1), TypeError, "vixel"),
    (lambda p: vs.normals(p, method="best"), ValueError, "knn"),
    (lambda p: vs.normals(p, scale_step=2), ValueError, "scale_step needs method multi-scale"),
    (lambda p: vs.normals(p, backend="none"), ValueError, "cpu"),
    (lambda p: vs.normals(p[:, :2]), ValueError, "shape"),
    (lambda p: vs.normals(p.T), ValueError, "transpose"),
    (lambda p: vs.normals(p.astype(complex)), TypeError, "numbers"),
    (lambda p: vs.compare(p, p[:7]), ValueError, "7 normals"),
    (lambda p: vs.compare(p, "truth"), RuntimeError, "truth"),
    (lambda p: vs.compare(p, lambda points: 1 / 0), ZeroDivisionError, "zero"),
    (lambda p: vs.sweep(p, backend=lambda points: 1 / 0), ZeroDivisionError, "zero"),
    (lambda p: vs.bev(rig="sample:street", features=p), RuntimeError, "features.array: its shape"),
])
def test_raises_ordinary_exceptions(points, call, kind, words):
    with pytest.raises(kind, match=words):
        call(points)


def test_compares_with_every_kind_of_side(points):
    ours = vs.normals(points, orient="viewpoint", **SIZES)
    script = f"run:{sys.executable} '{ROOT}/examples/own-estimator/normals.py'" + " {input} {output} {voxel} {radius}"
    theirs = estimate(points, **SIZES)
    for side in (theirs, np.hstack(theirs), ours.normals, ours, estimate, "reference", script):
        found = vs.compare(ours, side)
        assert found.matched == len(ours) and found.p95_deg < 0.01 and found.diagnosis == [], side
    assert [each.name for each in found.report.runs[1].self_reported] == ["voxels", "normals"]
    assert not vs.compare(points, (ours.centroids, -ours.normals), max_deg=1, **SIZES).report.gate.passed


def test_sweeps_a_backend_and_a_function_alike():
    sizes = {"voxel": [0.1, 0.2], "radius": [0.3, 0.5]}
    ours, theirs = (vs.sweep("sample:room?points=8000", backend=side, **sizes) for side in ("cpu", estimate))
    assert [tile.voxels for tile in ours.runs] == [tile.voxels for tile in theirs.runs]
    assert [tile.error_deg for tile in ours.runs] == pytest.approx([tile.error_deg for tile in theirs.runs], abs=0.3)
    assert len(vs.sweep(hills(), **sizes).runs) == 4


def test_pools_as_the_command_line_does(tmp_path):
    features = np.random.default_rng(1).normal(size=(6, 5, 18, 32))
    np.save(tmp_path / "features.npy", features.astype(np.float32))
    cli_json("bev", "--rig", "sample:street", "--features", tmp_path / "features.npy", "--save", tmp_path / "map.npy")
    expected = np.load(tmp_path / "map.npy")
    pooled = vs.bev(rig="sample:street", features=np.asfortranarray(features), against=expected, max_abs=0)
    assert same_bits(pooled.map, expected) and pooled.report.gate.passed and expected.any()


def test_pools_points(points, tmp_path):
    np.save(tmp_path / "in.npy", sweep := np.hstack([points, points[:, :1]]))
    cli_json("bev", "--input", tmp_path / "in.npy", "--range", 2, "--cell", 0.25, "--save", tmp_path / "map.npy")
    assert same_bits(vs.bev(sweep, range=2, cell=0.25).map, np.load(tmp_path / "map.npy"))


def test_runs_a_sparse_net_on_points_and_on_sites(points, tmp_path):
    net = {"layers": [{"type": "subm", "out_channels": 8, "kernel": 3}, {"type": "relu"}]}
    np.save(tmp_path / "in.npy", points)
    output = vs.sparse(points, net=net, voxel=0.1, save_net=tmp_path / "net.json")
    cli_json("sparse", "--input", tmp_path / "in.npy", "--net", tmp_path / "net.json", "--voxel", 0.1,
             "--save-features", tmp_path / "out.npy")
    assert same_bits(output.features, np.load(tmp_path / "out.npy"))
    assert same_bits(output.features, np.maximum(output.layers[0].features, 0))
    again = vs.sparse(indices=output.input.indices, features=output.input.features, shape=(99, 99, 99), net=net)
    assert same_bits(again.features, output.features) and same_bits(again.indices, output.indices)
    assert set(vs.sparse([points, points[::2]], net=net, voxel=0.1).indices[:, 0]) == {0, 1}


def test_lets_other_threads_run_and_share_an_estimator(points):
    estimator, results = vs.Estimator(backend="reference", **SIZES), []
    threads = [threading.Thread(target=lambda: results.append(estimator.compute(points))) for _ in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert all(same_bits(each.normals, results[0].normals) for each in results) and len(results) == 3


def test_answers_ctrl_c_and_releases_the_gil(points, tmp_path):
    """The work would take an hour. A Python thread sends the signal, once the work has begun."""
    os.mkfifo(tmp_path / "begun")
    threading.Thread(target=lambda: ((tmp_path / "begun").read_text(), os.kill(os.getpid(), signal.SIGINT))).start()
    with pytest.raises(KeyboardInterrupt):
        vs.compare(points, f"run:sh -c 'echo >{tmp_path}/begun; sleep 3600' {{output}}", time_limit=3600)
    assert len(vs.normals(points, **SIZES)) > 0


def test_says_how_to_get_the_window(points, monkeypatch):
    monkeypatch.setenv("VOXELSCOPE_WINDOW", "/no/such/program")
    with pytest.raises(FileNotFoundError, match="run build"):
        vs.show(points)


def test_shows_arrays_in_the_window(tmp_path):
    if not os.path.exists(program("voxelscope")):
        pytest.skip("this build has no window")
    script = ("import voxelscope as vs; from conftest import hills; from planted import estimate;"
              f"vs.show(hills(), against=estimate(hills(), 0.05, 0.1), voxel=0.05, screenshot='{tmp_path}/w.png')")
    ended = subprocess.run([ROOT / "tests/app/on-virtual-display", sys.executable, "-c", script],
                           cwd=ROOT / "tests/python", env={**os.environ, "VOXELSCOPE_WINDOW": program("voxelscope")})
    if ended.returncode == 77:
        pytest.skip("there is no virtual display")
    assert ended.returncode == 0 and (tmp_path / "w.png").stat().st_size > 50_000
