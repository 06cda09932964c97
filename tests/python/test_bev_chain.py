"""A backbone, the pooling and a head, against the same sums in NumPy."""

import json

import numpy as np
import pytest
from conftest import cli_json, run_cli
from frameworks import RULES, lift_and_sum, ring

onnx = pytest.importorskip("onnx")
from_array = pytest.importorskip("onnx.numpy_helper").from_array
node = onnx.helper.make_node
LSS = RULES["lss"]


def save_model(path, nodes, inputs, outputs, constants, number=onnx.TensorProto.FLOAT):
    def described(tensors):
        return [onnx.helper.make_tensor_value_info(name, number, shape) for name, shape in tensors.items()]

    graph = onnx.helper.make_graph(nodes, "test", described(inputs), described(outputs),
                                   [from_array(value, name) for name, value in constants.items()])
    onnx.save(onnx.helper.make_model(graph, opset_imports=[onnx.helper.make_opsetid("", 13)], ir_version=7), path)
    return path


class Chain:
    """Its images are as large as LSS's crop leaves them, so that nothing is resampled."""

    def __init__(self, folder):
        random = np.random.default_rng(1)
        self.folder, self.rig = folder, ring(5, cameras=3)
        self.images = random.integers(0, 256, (3, 198, 352, 3), np.uint8)
        for camera, image in zip(self.rig["cameras"], self.images):
            camera.update(width=352, height=198, image=camera["name"] + ".ppm",
                          intrinsics=(np.diag([0.22, 0.22, 1]) @ camera["intrinsics"]).tolist())
            (folder / camera["image"]).write_bytes(b"P6 352 198 255\n" + image.tobytes())
        (folder / "rig.json").write_text(json.dumps(self.rig))
        self.mix = {name: random.normal(size=(*shape, 1, 1)).astype(np.float32)
                    for name, shape in {"c": (4, 3), "d": (41, 3), "h": (2, 4)}.items()}
        self.words = ["bev", "--rig", folder / "rig.json", "--convention", "lss", "--crop", "0,48,352,128"]

    def backbone(self, images=1):
        nodes = [node("AveragePool", ["image"], ["small"], kernel_shape=[16, 16], strides=[16, 16]),
                 node("Conv", ["small", "c"], ["context"], kernel_shape=[1, 1]),
                 node("Conv", ["small", "d"], ["logits"], kernel_shape=[1, 1]), node("Sigmoid", ["logits"], ["depth"])]
        path = save_model(self.folder / "backbone.onnx", nodes, {"image": [images, 3, 128, 352]},
                          {"depth": [images, 41, 8, 22], "context": [images, 4, 8, 22]},
                          {name: self.mix[name] for name in "cd"})
        return ["--backbone", path, "--backbone-weights", "depth"]

    def head(self):
        nodes = [node("Conv", ["bev", "h"], ["heat"], kernel_shape=[1, 1]),
                 node("MaxPool", ["bev"], ["coarse"], kernel_shape=[2, 2], strides=[2, 2])]
        return ["--head", save_model(self.folder / "head.onnx", nodes, {"bev": [1, 4, 200, 200]},
                                     {"heat": [1, 2, 200, 200], "coarse": [1, 4, 100, 100]}, {"h": self.mix["h"]})]

    def expected(self):
        given = (self.images[:, 48:176] / 255 - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]
        small = given.reshape(3, 8, 16, 22, 16, 3).mean((2, 4))
        context, logits = (np.einsum("nhwi,oi->nohw", small, self.mix[name][..., 0, 0]) for name in "cd")
        rules = type(LSS)(**{**vars(LSS), "resize": 1})
        return lift_and_sum(self.rig, rules, context, 1 / (1 + np.exp(-logits)))


@pytest.fixture
def chain(tmp_path):
    return Chain(tmp_path)


def need_runtime(chain):
    ended = run_cli(*chain.words, *chain.backbone(), "--provider", "cpu", "--iterations", 1)
    if "ONNX Runtime was not found" in ended.stderr:
        pytest.skip("ONNX Runtime is absent")


@pytest.mark.parametrize("images", [1, 3])
@pytest.mark.parametrize("provider, library", [("cpu", "ONNX Runtime"), ("opencv", "OpenCV")])
def test_the_whole_chain_gives_numpys_answer_and_names_what_ran_it(chain, provider, library, images):
    if provider == "cpu":
        need_runtime(chain)
    report = cli_json(*chain.words, *chain.backbone(images), *chain.head(), "--provider", provider,
                      "--save", chain.folder / "map.npy", "--save-head", chain.folder / "head.npz")
    np.testing.assert_allclose(np.load(chain.folder / "map.npy"), chain.expected(), atol=1e-3)
    outputs = np.load(chain.folder / "head.npz")
    np.testing.assert_allclose(outputs["heat"][0], np.tensordot(chain.mix["h"][..., 0, 0], chain.expected(), 1),
                               atol=1e-2)
    assert outputs["coarse"].shape == (1, 4, 100, 100)
    assert [link["name"] for link in report["chain"]] == ["backbone", "pooling", "head"]
    assert all(link["time_ms"]["median"] > 0 for link in report["chain"])
    assert all(link["provider"].startswith(library) for link in report["chain"][::2])


def test_onnx_runtime_runs_half_precision_and_operators_that_opencv_lacks(chain):
    need_runtime(chain)
    head = save_model(chain.folder / "half.onnx", [node("Erf", ["bev"], ["out"])], {"bev": ["n", 4, "x", "y"]},
                      {"out": ["n", 4, "x", "y"]}, {}, onnx.TensorProto.FLOAT16)
    cli_json(*chain.words, *chain.backbone(), "--head", head, "--save-head", chain.folder / "head.npz")
    np.testing.assert_allclose(np.load(chain.folder / "head.npz")["out"][0], np.tanh(1.2 * chain.expected()), atol=0.03)


@pytest.mark.parametrize("words, cause", [
    (["--head-output", "boxes"], "head.onnx: it has 2 outputs"),
    (["--cell", 1], "head.onnx: it does not run on an input of [1, 4, 100, 100]"),
    (["--depths", "4:45:10"], "backbone.onnx: its depth weights are"),
    (["--backbone-input", "img"], "none is \"img\": image"),
])
def test_a_misfit_names_the_model_and_the_cause(chain, words, cause):
    need_runtime(chain)
    ended = run_cli(*chain.words, *chain.backbone(), *chain.head(), *words, "--iterations", 1)
    assert ended.returncode == 1 and cause in ended.stderr


def test_a_sequence_gates_each_frame_against_its_own_map(chain):
    for folder in "sweeps", "maps":
        (chain.folder / folder).mkdir()
    for frame in range(3):
        np.save(chain.folder / f"sweeps/{frame}.npy", np.random.default_rng(frame).normal(size=(50, 3)))
        np.save(chain.folder / f"maps/{frame}.npy", chain.expected().swapaxes(1, 1 + frame % 2))
    ended = run_cli(*chain.words, *chain.backbone(), *chain.head(), "--input", chain.folder / "sweeps", "--sequence",
                    "--against", chain.folder / "maps", "--max-off", 0, "--iterations", 1)
    assert ended.returncode == 3 and "x and y swapped" in ended.stderr
    assert "1.npy" in ended.stderr and "2.npy" not in ended.stderr
    assert "head" in ended.stdout


def test_files_that_are_named_after_frames_are_never_paired_by_order_or_overwritten(chain):
    sweeps, maps = chain.folder / "sweeps", chain.folder / "maps"
    sweeps.mkdir()
    maps.mkdir()
    for frame in range(3):
        np.save(sweeps / f"{frame}.npy", np.random.default_rng(frame).normal(size=(50, 3)))
        np.save(maps / f"{frame + 1}.npy", chain.expected())
    words = [*chain.words, *chain.backbone(), "--input", sweeps, "--against", maps, "--iterations", 1]
    ended = run_cli(*words)
    assert ended.returncode == 1 and "it has none for" in ended.stderr
    ended = run_cli(*words, "--frame", 1, "--save", maps / "1.npy")
    assert ended.returncode == 2 and "would overwrite" in ended.stderr
    for frame in range(3):
        (maps / f"{frame + 1}.npy").rename(maps / f"map{frame}.npy")
    assert run_cli(*words, "--sequence", "--max-off", 0).returncode == 0
