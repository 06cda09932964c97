"""Maps as the frameworks make them, and what is said of one that was made wrongly."""

import json
from dataclasses import replace

import numpy as np
import pytest
from conftest import cli_json, real_file, run_cli
from frameworks import RULES, fast_bev, lift_and_sum, read_rig, ring


class Model:
    """A rig, with what a backbone might make of its images."""

    def __init__(self, folder, convention, rig="made up", seed=1, shape=(5, 8, 22)):
        self.folder, self.convention, self.rules = folder, convention, RULES.get(convention)
        self.path = folder / "rig.json" if rig == "made up" else real_file("nuscenes/calibration.json")
        if rig == "made up":
            self.path.write_text(json.dumps(ring(seed)))
        self.rig = read_rig(self.path)
        random = np.random.default_rng(seed)
        self.features = random.normal(size=(6, *shape)).astype(np.float32)
        self.words = ["bev", "--rig", self.path, "--convention", convention, "--features", self.keep(self.features)]
        if self.rules:
            weights = np.exp(random.normal(size=(6, len(np.arange(*self.rules.depths)), *shape[1:])))
            self.weights = (weights / weights.sum(1, keepdims=True)).astype(np.float32)
            self.words += ["--weights", self.keep(self.weights)]

    def keep(self, array):
        path = self.folder / f"{len(list(self.folder.iterdir()))}.npy"
        np.save(path, array)
        return path

    def theirs(self, number=np.float64, **changes):
        return lift_and_sum(self.rig, replace(self.rules, **changes), self.features, self.weights, number)

    def ours(self, *words):
        cli_json(*self.words, *words, "--save", self.folder / "ours.npy")
        return np.load(self.folder / "ours.npy")

    def compared(self, theirs, *words):
        view = self.rules.view() if self.rules and not words else words
        return cli_json(*self.words, *view, "--against", self.keep(theirs))["comparison"]


RIGS = ["made up", "nuscenes"]


@pytest.mark.parametrize("rig", RIGS)
@pytest.mark.parametrize("backend", ["reference", "cpu", "cuda"])
@pytest.mark.parametrize("convention", [*RULES, "fast-bev"])
def test_a_convention_is_its_frameworks_rules(tmp_path, convention, backend, rig):
    if backend == "cuda" and run_cli("bev", "--rig", "sample:street?points=100", "--backend", "cuda").returncode:
        pytest.skip("there is no GPU")
    model = Model(tmp_path, convention, rig)
    if model.rules:
        ours, theirs = model.ours("--backend", backend, *model.rules.view()), model.theirs()
    else:
        ours = model.ours("--backend", backend, "--resize", 0.44, "--crop", "0,70,704,256")
        theirs = np.concatenate(fast_bev(model.rig, model.features, 0.44, (0, 70, 704, 256)).transpose(3, 0, 1, 2))
    assert np.count_nonzero(theirs) > 10000
    np.testing.assert_allclose(ours, theirs, atol=1e-5)


@pytest.mark.parametrize("words, changes", [
    (["--map-frame", "lidar"], {"ego": False}),
    (["--axes", "yx"], {"xy": False}),
    (["--rounding", "floor"], {"truncate": False}),
    (["--depth-rule", "middle"], {"depths": (4.5, 45, 1)}),
    (["--grid", "0,70.4,-40,24", "--cell", 0.4], {"low": (0, -40, -10), "high": (70.4, 24, 10), "cell": 0.4}),
])
def test_each_rule_can_be_set_alone(tmp_path, words, changes):
    model = Model(tmp_path, "lss", seed=2)
    theirs = model.theirs(**changes)
    np.testing.assert_allclose(model.ours(*model.rules.view(), *words), theirs, atol=1e-5)
    assert model.compared(theirs, *model.rules.view(), *words)["agree"]


def test_each_camera_has_its_own_crop(tmp_path):
    model = Model(tmp_path, "lss")
    views = [(0.22 + 0.01 * i, (3 * i, 48 + i, 352, 128)) for i in range(6)]
    theirs = sum(lift_and_sum({**model.rig, "cameras": [camera]}, replace(model.rules, resize=resize, crop=crop),
                              model.features[[i]], model.weights[[i]])
                 for i, (camera, (resize, crop)) in enumerate(zip(model.rig["cameras"], views)))
    ours = model.ours("--resize", ",".join(str(resize) for resize, _ in views),
                      "--crop", ",".join(str(number) for _, crop in views for number in crop))
    np.testing.assert_allclose(ours, theirs, atol=1e-5)
    assert "6 cameras, and --resize is for 2" in run_cli(*model.words, "--resize", "0.2,0.3").stderr
    assert "outside camera CAM0's image" in run_cli(*model.words, "--resize", 0.1, "--crop", "0,140,704,256").stderr


@pytest.mark.parametrize("rig", RIGS)
@pytest.mark.parametrize("convention", [*RULES, "fast-bev"])
def test_rounding_is_agreement(tmp_path, convention, rig):
    model = Model(tmp_path, convention, rig, shape=(4, 32, 88))
    view = model.rules.view() if model.rules else ["--resize", 0.44, "--crop", "0,70,704,256"]
    theirs = model.theirs(np.float32) if model.rules else fast_bev(
        model.rig, model.features, 0.44, (0, 70, 704, 256), np.float32)
    np.savez_compressed(tmp_path / "theirs.npz", bev=theirs[None].astype(np.float16))
    found = cli_json(*model.words, *view, "--against", tmp_path / "theirs.npz", "--max-off", 0)["comparison"]
    assert found["agree"] and found["differing_values"] > 0 and found["diagnosis"] == []
    assert "at the level of rounding" in found["verdict"]


def test_one_npz_holds_half_precision_tensors_with_a_batch_axis(tmp_path):
    model = Model(tmp_path, "lss")
    model.features, model.weights = model.features.astype(np.float16), model.weights.astype(np.float16)
    dump = tmp_path / "dump.npz"
    np.savez(dump, context=model.features[None], depth=model.weights[None], bev=model.theirs()[None])
    words = [*model.words[:5], *model.rules.view(), "--features", f"{dump}:context", "--weights", f"{dump}:depth"]
    assert cli_json(*words, "--against", f"{dump}:bev")["comparison"]["relative"] < 1e-6
    assert cli_json(*words, "--against", dump)["comparison"]["agree"]  # It has a map's usual name.
    assert "it has context [1, 6, 5, 8, 22]" in run_cli(*words, "--against", f"{dump}:out").stderr


def shifted(model, x, y):
    by = np.array([x, y, 0]) * model.rules.cell
    return {"low": model.rules.low - by, "high": model.rules.high - by}


def reordered(model, order):
    return lift_and_sum(model.rig, model.rules, model.features[order], model.weights[order])


def uncropped(model):
    return {"resize": 1, "crop": (0, 0, 1600, 900)}


MISTAKES = {
    "transposed": lambda m: m.theirs().transpose(0, 2, 1),
    "mirrored 1": lambda m: m.theirs()[:, ::-1],
    "mirrored 2": lambda m: m.theirs()[:, :, ::-1],
    "shift half": lambda m: m.theirs(**shifted(m, 0.5, 0.5)),
    "shift whole": lambda m: m.theirs(**shifted(m, 3, -2)),
    "shift rolled": lambda m: np.roll(m.theirs(), 1, 2),
    "frame": lambda m: m.theirs(ego=not m.rules.ego),
    "crop": lambda m: m.theirs(**uncropped(m)),
    "crop corner": lambda m: m.theirs(crop=(0, 0, *m.rules.crop[2:])),
    "camera-order swapped": lambda m: reordered(m, [0, 2, 1, 3, 4, 5]),
    "camera-order all": lambda m: reordered(m, [5, 0, 1, 4, 2, 3]),
    "depth-rule": lambda m: m.theirs(depths=(m.rules.depths[0] + m.rules.depths[2] / 2, *m.rules.depths[1:])),
    "transposed+frame": lambda m: m.theirs(ego=not m.rules.ego, xy=not m.rules.xy),
    "mirrored+crop": lambda m: m.theirs(**uncropped(m))[:, ::-1],
    "unexplained": lambda m: m.theirs() * np.random.default_rng(0).uniform(0.5, 2, m.theirs().shape),
}


@pytest.mark.parametrize("convention, rig", [("lss", "made up"), ("bevdet", "nuscenes"), ("bevfusion", "made up")])
@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_planted_mistake_is_named(tmp_path, mistake, convention, rig):
    model = Model(tmp_path, convention, rig, seed=3)
    found = model.compared(MISTAKES[mistake](model))
    assert not found["agree"]
    assert {cause["cause"] for cause in found["diagnosis"]} == set(mistake.split()[0].split("+")), found["diagnosis"]


def test_the_crop_that_was_left_out_is_found(tmp_path):
    model = Model(tmp_path, "bevdet")
    [cause] = model.compared(model.theirs(), "--backend", "cpu")["diagnosis"]
    assert "--resize 0.44 --crop 0,140,704,256" in cause["evidence"]


def test_the_gate_fails_with_the_cause(tmp_path):
    model = Model(tmp_path, "lss")
    right = model.keep(model.theirs() * 1.001)
    words = [*model.words, *model.rules.view(), "--iterations", 1, "--against"]
    assert run_cli(*words, right, "--max-relative", 0.002).returncode == 0
    assert run_cli(*words, right, "--max-relative", 0.0005).returncode == 3
    ended = run_cli(*words, model.keep(model.theirs(xy=False)), "--max-off", 1)
    assert ended.returncode == 3 and "x and y swapped" in ended.stderr


def off_cells(model, a, b):
    ended = run_cli("bev", "--map", model.keep(a), "--against", model.keep(b), "--max-off", 1, "--iterations", 1)
    assert ended.returncode in (0, 3), ended.stderr
    return ended.stderr if ended.returncode else ""


def test_large_values_elsewhere_excuse_no_error(tmp_path):
    model = Model(tmp_path, "lss")
    right = model.theirs()
    counts = 1000 * np.abs(right[:1])
    assert not off_cells(model, np.vstack([right, counts]), np.vstack([right, counts]).astype(np.float16))
    assert "more than rounding" in off_cells(model, np.vstack([right, counts]), np.vstack([0.97 * right, counts]))
    wild = 3 * right
    wild[:, 0, 0] = 1e9
    assert "more than rounding" in off_cells(model, wild, right)
    assert "nothing was compared" in off_cells(model, 0 * right, 0 * right)


def test_a_border_excuses_no_more_than_its_samples(tmp_path):
    model = Model(tmp_path, "bevfusion", "nuscenes", shape=(1, 32, 88))
    wrong = model.theirs()
    cells = np.flatnonzero(wrong)[::20]
    wrong.flat[cells] = 1e6
    assert model.compared(wrong)["off_cells"] >= len(cells)


def test_two_finished_maps_are_told_apart(tmp_path):
    model = Model(tmp_path, "lss")
    found = cli_json("bev", "--map", model.keep(model.theirs()), "--against", model.keep(model.theirs()[:, ::-1]),
                     "--axes", "xy")
    assert "mirrored along x" in found["comparison"]["diagnosis"][0]["evidence"]


def test_a_fisheye_lifts_along_its_own_rays(tmp_path):
    rig = ring(4, cameras=1)
    camera, terms = rig["cameras"][0], [0.03, -0.01, 0.004, -0.001]
    camera.update(model="fisheye", distortion=terms, intrinsics=[[620, 0, 800], [0, 620, 450], [0, 0, 1]])
    (tmp_path / "rig.json").write_text(json.dumps(rig))
    features = np.zeros((1, 1, 90, 160), np.float32)
    features[0, 0, 45, 150] = 1
    np.save(tmp_path / "f.npy", features)
    cli_json("bev", "--rig", tmp_path / "rig.json", "--features", tmp_path / "f.npy", "--depths", "9:11:1", "--cell",
             0.05, "--save", tmp_path / "map.npy")
    across = np.array([1504.5 - 800, 454.5 - 450]) / 620
    angles = np.linspace(0, 1.5, 100000)
    angle = np.interp(np.hypot(*across), angles * np.polyval([*terms[::-1], 1], angles**2), angles)
    x, y, _, _ = np.array(camera["camera_to_lidar"]) @ [*(10 * np.tan(angle) * across / np.hypot(*across)), 10, 1]
    assert np.argwhere(np.load(tmp_path / "map.npy")[0]).tolist() == [[(y + 50) // 0.05, (x + 50) // 0.05]]
