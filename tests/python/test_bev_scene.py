"""Boxes, and the check of a rig's calibration."""

import json
import shutil

import numpy as np
import pytest
from conftest import cli_json, real_file, run_cli
from frameworks import pose, ring

TURNS = ["yaw", "pitch", "roll"]


def test_boxes_hold_the_points_and_cells_that_brute_force_finds(tmp_path):
    random = np.random.default_rng(1)
    points = random.uniform([-20, -20, -2], [20, 20, 1], (30000, 3)).astype(np.float32)
    np.save(tmp_path / "sweep.npy", points)
    rig = ring(1)
    rig["lidar"]["file"] = "sweep.npy"
    (tmp_path / "rig.json").write_text(json.dumps(rig))
    boxes = [{"label": f"<b>{i}", "centre": random.uniform([-15, -15, -1], [15, 15, 0]).tolist(),
              "size": random.uniform(1, 6, 3).tolist(), "yaw": random.uniform(-4, 4)} for i in range(12)]
    for frame in "lidar", "ego":
        (tmp_path / f"{frame}.json").write_text(json.dumps({"frame": frame, "boxes": boxes}))

    def inside(box, places, axes=3):
        own = (places - box["centre"]) @ pose(np.degrees(box["yaw"]), 0, 0, 0)[:3, :3]
        return (np.abs(own) <= np.array(box["size"]) / 2)[:, :axes].all(1)

    found = cli_json("bev", "--rig", tmp_path / "rig.json", "--method", "lidar", "--save-counts", tmp_path / "n.npy",
                     "--boxes", tmp_path / "lidar.json", tmp_path / "ego.json")["boxes"]
    to_ego = np.array(rig["lidar"]["lidar_to_ego"])
    assert [box["points"] for box in found] == [
        inside(box, places).sum() for places in (points, points @ to_ego[:3, :3].T + to_ego[:3, 3]) for box in boxes]
    y, x = np.indices((200, 200)).reshape(2, -1) * 0.5 - 49.75
    filled = np.load(tmp_path / "n.npy").ravel() > 0
    for box, ours in zip(boxes, found):
        under = inside(box, np.c_[x, y, 0 * x], 2)
        assert (ours["label"], ours["cells"], ours["filled_cells"]) == (box["label"], under.sum(), filled[under].sum())


def test_kitti_labels_hold_their_known_points(tmp_path):
    labels = real_file("kitti/label_2/000001.txt")
    cli_json("bev", "--rig", real_file("kitti/calib/000001.txt"), "--colour", "--save-rig", tmp_path / "rig.json")
    for rig, boxes in (real_file("kitti/calib/000001.txt"), labels), (tmp_path / "rig.json", labels.parent):
        found = cli_json("bev", "--rig", rig, "--colour", "--boxes", boxes)["boxes"]
        assert [(box["label"], box["points"]) for box in found] == [("Truck", 70), ("Car", 9), ("Cyclist", 18)]


@pytest.mark.parametrize("text, cause", [
    ('[{"centre": [0, 0, 0], "size": [1, 1, 1]}]', "box 1: it needs \"yaw\""),
    ('[{"centre": [0, 0, 0], "size": [1, -1, 1], "yaw": 0}]', "above 0"),
    ('{"frame": "world", "boxes": []}', "lidar or ego"),
    ("Car 0 0 0 0 0 0 0 1 1 1 0 0 9 0", "need a KITTI calibration"),
])
def test_bad_boxes_are_refused_by_name(tmp_path, text, cause):
    (tmp_path / "boxes.txt").write_text(text)
    ended = run_cli("bev", "--input", "sample:room?points=100", "--boxes", tmp_path / "boxes.txt")
    assert ended.returncode == 1 and "boxes.txt" in ended.stderr and cause in ended.stderr


def checked(rig, *words):
    return cli_json("bev", "--rig", rig, "--colour", "--check-calibration", *words)["calibration"]


@pytest.mark.parametrize("seed", range(4))
def test_a_planted_turn_is_recovered_on_kitti(seed):
    planted = dict(zip(TURNS, np.random.default_rng(seed).uniform(-2, 2, 3)))
    [found] = checked(real_file("kitti/calib/000001.txt"), "--nudge",
                      "image_2:" + ",".join(f"{axis}={turn}" for axis, turn in planted.items()))
    assert found["best_score"] > found["score"]
    for axis, turn in planted.items():
        assert found["suggested"][axis] == pytest.approx(-turn, abs=0.3)
    assert found["suggested"]["x"] is None  # The road looks alike all along.


@pytest.fixture
def street(tmp_path):
    """The sample's front camera alone, as a rig file."""
    path = tmp_path / "rig.json"
    cli_json("bev", "--rig", "sample:street", "--colour", "--save-rig", path)
    rig = json.loads(path.read_text())
    path.write_text(json.dumps({**rig, "cameras": rig["cameras"][:1]}))
    return path, rig


def test_a_turn_and_a_shift_are_told_apart(street):
    [found] = checked(street[0], "--nudge", "FRONT:yaw=1.4,roll=-1,y=0.2")
    assert [found["suggested"][axis] for axis in TURNS] == pytest.approx([-1.4, 0, 1], abs=0.1)
    assert [found["suggested"][axis] for axis in "yz"] == pytest.approx([-0.2, 0], abs=0.02)
    curve = found["curves"]["yaw"]
    assert curve["offsets"][np.argmax(curve["scores"])] == pytest.approx(-1.4, abs=0.1)


def test_nothing_is_suggested_for_an_image_of_something_else(street):
    path, rig = street
    ended = run_cli("bev", "--rig", path, "--images", rig["cameras"][2]["image"], "--colour", "--check-calibration")
    assert "cannot decide any axis" in ended.stdout


def test_a_drives_frames_are_pooled(tmp_path):
    for folder, ending in ("velodyne", "bin"), ("image_2", "png"):
        (tmp_path / folder).mkdir()
        for frame in range(3):
            shutil.copy(real_file(f"kitti/{folder}/000001.{ending}"), tmp_path / folder / f"00000{frame}.{ending}")
    shutil.copy(real_file("kitti/calib/000001.txt"), tmp_path / "calib.txt")
    [found] = checked(tmp_path, "--sequence", "--nudge", "image_2:pitch=1")
    assert found["frames"] == 3 and found["suggested"]["pitch"] == pytest.approx(-1, abs=0.3)
    [found] = checked(tmp_path / "calib.txt", "--sequence", "--images", tmp_path / "image_2",
                      "--input", *sorted((tmp_path / "velodyne").iterdir()))
    assert found["frames"] == 3
