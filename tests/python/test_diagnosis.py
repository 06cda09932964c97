"""Each planted mistake must be named, and nothing else."""

import functools

import numpy as np
import pytest
import voxelscope as vs

from conftest import hills, real_file, run_cli
from planted import estimate

pytestmark = pytest.mark.filterwarnings("ignore::voxelscope.VoxelscopeWarning")

SCENES = {
    "hills": (None, 0.05, 0.15),
    "kitti": ("kitti/velodyne/000001.bin", 0.4, 1.0),
    "room": ("open3d/cloud_bin_0_recovered.pcd", 0.03, 0.1),
}


@functools.cache
def scene(name):
    path, voxel, radius = SCENES[name]
    points = vs.read(real_file(path)).points if path else hills()
    points = points[np.isfinite(points).all(axis=1)]
    # The room lies on one side of zero, where truncation changes nothing.
    return (points - np.float32([2, 1.5, 0]) if name == "room" else points), voxel, radius


def mistakes(voxel, radius):
    return {
        "unit": ({"scale": 1000}, {"unit"}),
        "offset": ({"shift": (3.3 * voxel, -7.6 * voxel, 0.4 * voxel)}, {"offset"}),
        "voxel": ({"voxel": 1.25 * voxel}, {"voxel-size"}),
        "truncation": ({"cells": "truncate"}, {"cell-rule"}),
        "rounding": ({"cells": "round"}, {"cell-rule"}),
        "anchor": ({"cells": "lowest"}, {"cell-rule"}),
        "smaller radius": ({"radius": 0.8 * radius}, {"radius"}),
        "larger radius": ({"radius": 1.4 * radius}, {"radius"}),
        "no query": ({"with_query": False}, {"self-excluded"}),
        "no viewpoint": ({"viewpoint": None}, {"orientation"}),
        "other viewpoint": ({"viewpoint": (5, 4, -20)}, {"orientation"}),
        "middle axis": ({"axis": 1}, {"wrong-eigenvector"}),
        "last axis": ({"axis": 2}, {"wrong-eigenvector"}),
        "last block": ({"block": 256}, {"unwritten-rows"}),
        "radius and sign": ({"radius": 0.8 * radius, "viewpoint": None}, {"radius", "orientation"}),
        "unit and axis": ({"scale": 1000, "axis": 2}, {"unit", "wrong-eigenvector"}),
        "cells and query": ({"cells": "truncate", "with_query": False}, {"cell-rule", "self-excluded"}),
    }


def diagnose(points, voxel, radius, **mistake):
    ours = vs.normals(points, voxel=voxel, radius=radius, orient="viewpoint")
    return vs.compare(ours, estimate(points, **{"voxel": voxel, "radius": radius, **mistake})).diagnosis


def causes(diagnosis):
    return {each.cause for each in diagnosis}


@pytest.mark.parametrize("mistake", mistakes(1, 1))
@pytest.mark.parametrize("name", SCENES)
def test_names_a_planted_mistake(name, mistake):
    points, voxel, radius = scene(name)
    switches, expected = mistakes(voxel, radius)[mistake]
    ours = vs.normals(points, voxel=voxel, radius=radius, orient="viewpoint")
    found = vs.compare(ours, estimate(points, **{"voxel": voxel, "radius": radius, **switches})).diagnosis
    assert causes(found) == expected, found


@pytest.mark.parametrize("name", SCENES)
def test_names_nothing_where_the_sides_agree(name):
    assert diagnose(*scene(name)) == []


def test_gives_the_radius_as_evidence(points):
    found, = vs.compare(vs.normals(points, voxel=0.05), estimate(points, 0.05, 0.12)).diagnosis
    assert found.evidence.startswith("With a radius of 0.12 m in place of 0.15, ")
    assert "agree within 0.01" in found.evidence


def test_names_a_covariance_that_is_not_centred(points):
    assert causes(diagnose(points + np.float32([40, 30, 0]), 0.05, 0.15, uncentred=True)) == {"uncentred-covariance"}


@pytest.mark.parametrize("placeholder", [(0, 0, 1), (1, 0, 0)])
def test_names_placeholders(points, placeholder):
    assert causes(diagnose(points, 0.05, 0.15, placeholder=placeholder)) == {"invented-normals"}


def test_names_another_input():
    first, second = (vs.read(real_file(f"kitti_sequence/00000{i}.bin")).points for i in (0, 2))
    assert causes(vs.compare(vs.normals(first, voxel=0.3), estimate(second, 0.3, 0.9)).diagnosis) == {"different-input"}


def test_names_another_draw_of_the_same_surface_as_another_input(points):
    found = vs.compare(vs.normals(points, voxel=0.05), estimate(hills(seed=2), 0.05, 0.15)).diagnosis
    assert causes(found) == {"different-input"}


def test_says_so_where_nothing_explains_it(points):
    centroids, normals = estimate(points, 0.05, 0.15)
    noisy = normals + np.random.default_rng(3).normal(0, 0.1, normals.shape)
    assert causes(vs.compare(vs.normals(points, voxel=0.05), (centroids, noisy)).diagnosis) == {"unexplained"}


def test_heads_the_text_the_report_and_a_failed_gate(points, tmp_path):
    np.save(tmp_path / "points.npy", points)
    np.savetxt(tmp_path / "mine.csv", np.hstack(estimate(points, 0.05, 0.12)), header="x y z nx ny nz", comments="")
    ended = run_cli("normals", "--input", tmp_path / "points.npy", "--against", tmp_path / "mine.csv", "--voxel", 0.05,
                    "--max-mean-deg", 0.01, "--iterations", 1, "--save-report", tmp_path / "report.html")
    assert ended.returncode == 3
    assert ended.stdout.startswith("Why A and B differ:\n  Another neighbourhood. With a radius of 0.12 m")
    assert "the gate failed. Another neighbourhood. With a radius of 0.12 m" in ended.stderr
    page = (tmp_path / "report.html").read_text()
    assert page.index("radius of 0.12 m") < page.index("<table")
