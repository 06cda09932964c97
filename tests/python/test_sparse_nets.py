"""Trained nets, forward and backward, against PyTorch."""

import json
import os
import sys
from dataclasses import replace

import numpy as np
import pytest
import voxelscope as vs
from conftest import cli_json, run_cli

torch = pytest.importorskip("torch")
from dense_spconv import Backbone, Chain, Conv, SparseMaxPool, block, some_sites  # noqa: E402

BACKENDS = [pytest.param(name, marks=pytest.mark.skipif(name.startswith("cuda") and "cuda" not in vs.backends(),
                                                        reason="there is no usable GPU"))
            for name in ("reference", "cpu", "cuda", "cuda-fp16", "cuda-tf32")]
PRESETS = ["second", "centerpoint", "unet"]
pytestmark = pytest.mark.filterwarnings("ignore::voxelscope.VoxelscopeWarning")


@pytest.fixture(autouse=True)
def seeded(monkeypatch):
    torch.manual_seed(1)
    monkeypatch.setenv("VOXELSCOPE_PYTHON", sys.executable)


def arrays_of(model, prefix=""):
    return {prefix + key: value.numpy() for key, value in model.state_dict().items()}


def save_safetensors(tensors, path):
    header, data = {"__metadata__": {"format": "pt"}}, b""
    for key, tensor in tensors.items():
        kind = {torch.float32: "F32", torch.float16: "F16", torch.bfloat16: "BF16", torch.int64: "I64"}[tensor.dtype]
        own = (tensor.view(torch.int16) if kind == "BF16" else tensor).numpy().tobytes()
        header[key] = {"dtype": kind, "shape": list(tensor.shape), "data_offsets": [len(data), len(data) + len(own)]}
        data += own
    text = json.dumps(header).encode()
    path.write_bytes(len(text).to_bytes(8, "little") + text + data)


def run(x, **flags):
    return vs.sparse(indices=x.indices.numpy(), features=x.features.detach().numpy(), shape=x.spatial_shape, **flags)


def error_of(ours, theirs):
    theirs = theirs.detach().numpy()
    assert ours.shape == theirs.shape
    return np.linalg.norm(ours - theirs) / np.linalg.norm(theirs)


def assert_gives(result, out, most=1e-5):
    np.testing.assert_array_equal(result.indices, out.indices)
    assert error_of(result.features, out.features) < most


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("preset", PRESETS)
def test_a_preset_takes_a_checkpoint_and_matches_forward_and_backward(preset, backend, tmp_path):
    model, x = Backbone(preset).eval(), some_sites()
    x.features.requires_grad_()
    out = model(x)
    gradient = torch.randn_like(out.features)
    out.features.backward(gradient)
    np.savez(tmp_path / "w.npz", **arrays_of(model, "backbone_3d."), **{"head.weight": np.ones(3)})
    result = run(x, net="preset:" + preset, checkpoint=tmp_path / "w.npz", backend=backend, backward=True,
                 gradient=gradient.numpy())
    half = backend.startswith("cuda-")
    assert_gives(result, out, 5e-3 if half else 1e-5)
    assert (result.report.checkpoint.prefix, result.report.checkpoint.unused) == ("backbone_3d.", ["head.weight"])
    expected = {"input": x.features, **dict(model.named_parameters())}
    assert set(result.gradients) == set(expected)
    for key, tensor in expected.items():
        if tensor.grad is None:
            assert not result.gradients[key].any(), key
        elif tensor.ndim > 1 or not half:
            # Rounding moves a few values across a ReLU's corner, and each changes its gradient wholly. In float16
            # that swamps a batch norm's few sums, so the C++ tests check those on nets with no corners.
            assert error_of(result.gradients[key], tensor.grad) < (0.15 if half else 5e-3), key


LAYOUTS = {"spconv2": (0, 1, 2, 3, 4), "spconv1": (1, 2, 3, 4, 0), "torch": (0, 4, 1, 2, 3),
           "spconv2.1": (1, 2, 3, 0, 4)}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_infers_each_layout_and_gives_gradients_in_it(layout, tmp_path):
    model, x = Backbone("unet").eval(), some_sites()
    out = model(x)
    out.features.sum().backward()

    def stored(key, array):
        transposed = layout == "torch" and key.startswith("inv_")
        return array.transpose((4, 0, 1, 2, 3) if transposed else LAYOUTS[layout]) if array.ndim == 5 else array

    np.savez(tmp_path / "w.npz", **{key: stored(key, array) for key, array in arrays_of(model).items()})
    result = run(x, net="preset:unet", checkpoint=tmp_path / "w.npz", backward=True, backend="cpu")
    assert result.report.checkpoint.layout == layout
    assert_gives(result, out)
    for key in "conv2.0.0.weight", "inv_conv3.0.weight":
        expected = torch.from_numpy(stored(key, model.get_parameter(key).grad.numpy()))
        assert error_of(result.gradients[key], expected) < 5e-3


def test_asks_for_the_layout_where_the_shapes_fit_several(tmp_path):
    model, x = Chain(Conv(3, 3)), some_sites()
    x.features = x.features[:, :3]
    np.savez(tmp_path / "w.npz", **arrays_of(model))
    flags = {"net": {"layers": [{"type": "subm", "name": "0"}]}, "checkpoint": tmp_path / "w.npz"}
    with pytest.raises(RuntimeError, match="fit the layouts of both.*--layout"):
        run(x, **flags)
    assert_gives(run(x, **flags, layout="spconv2"), model(x))


def test_asks_for_the_layout_where_only_the_channels_order_differs(tmp_path):
    np.savez(tmp_path / "w.npz", **{"0.weight": torch.randn(3, 3, 3, 4, 4).numpy()})
    with pytest.raises(RuntimeError, match="both spconv1 and spconv2.1"):
        run(some_sites(), net={"layers": [{"type": "subm", "name": "0"}]}, checkpoint=tmp_path / "w.npz")


def test_a_layer_can_require_or_refuse_a_checkpoints_bias(tmp_path):
    def with_bias(bias):
        return run(x, net={"layers": [{"type": "subm", "name": "0", "bias": bias}]}, checkpoint=tmp_path / "w.npz")

    model, x = Chain(Conv(4, 6, bias=True)), some_sites()
    np.savez(tmp_path / "w.npz", **arrays_of(model))
    assert_gives(with_bias(True), model(x))
    model[0].bias = None
    assert_gives(with_bias(False), model(x))
    np.savez(tmp_path / "w.npz", **arrays_of(model))
    with pytest.raises(RuntimeError, match="lacks 1 key.*0.bias"):
        with_bias(True)


def test_warns_of_a_misspelt_key():
    with pytest.warns(vs.VoxelscopeWarning, match="does not use .checkpiont"):
        run(some_sites(), net={"layers": [{"type": "relu"}], "checkpiont": "w.npz"})


@pytest.mark.parametrize("number", [torch.float32, torch.float16, torch.bfloat16])
def test_reads_safetensors(number, tmp_path):
    model, x = Backbone("second").eval().to(number), some_sites()
    save_safetensors(model.state_dict(), tmp_path / "w.safetensors")
    assert_gives(run(x, net="preset:second", checkpoint=tmp_path / "w.safetensors"), model.float()(x))


def test_reads_a_pickle_and_never_runs_one(tmp_path):
    model, x = Backbone("second").eval(), some_sites()
    weights = {"backbone_3d." + key: value for key, value in model.state_dict().items()}
    torch.save({"epoch": 80, "model_state": weights, "optimizer_state": {"step": torch.ones(1)}}, tmp_path / "w.pth")
    assert_gives(run(x, net="preset:second", checkpoint=tmp_path / "w.pth"), model(x))

    class Marks:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    torch.save({"model_state": weights, "extra": Marks()}, tmp_path / "bad.pth")
    with pytest.raises(RuntimeError, match="bad.pth.*could run code"):
        run(x, net="preset:second", checkpoint=tmp_path / "bad.pth")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("key, value, message", [
    ("conv3.1.1.running_var", None, "lacks 1 key.*conv3.1.1.running_var"),
    ("conv3.1.1.running_var", -torch.ones(64), "conv3.1.1.running_var.*variance of -1"),
    ("conv3.1.1.bias", torch.ones(63), r"conv3.1.1.bias: its shape is \[63\]"),
    ("conv2.1.0.weight", torch.ones(32, 3, 3, 3, 31), r"layer 10 .*conv2.1.0.weight.*32 input channels"),
    ("conv2.1.0.weight", torch.full((32, 3, 3, 3, 32), torch.nan), "conv2.1.0.weight.*NaN")])
def test_names_the_key_that_is_wrong(key, value, message, tmp_path):
    tensors = {**Backbone("second").state_dict(), key: value}
    save_safetensors({name: each for name, each in tensors.items() if each is not None}, tmp_path / "w.safetensors")
    with pytest.raises(RuntimeError, match=message):
        run(some_sites(), net="preset:second", checkpoint=tmp_path / "w.safetensors")


@pytest.mark.parametrize("name", ["w.safetensors", "w.npz", "w.pth"])
def test_refuses_a_checkpoint_that_was_cut_off(name, tmp_path):
    model, path = Backbone("second"), tmp_path / name
    save_safetensors(model.state_dict(), tmp_path / "w.safetensors")
    np.savez(tmp_path / "w.npz", **arrays_of(model))
    torch.save(model.state_dict(), tmp_path / "w.pth")
    os.truncate(path, path.stat().st_size // 2)
    ended = run_cli("sparse", "-i", "sample:street?points=500", "--net", "preset:second", "--checkpoint", path)
    assert ended.returncode == 1 and str(path) in ended.stderr


def odd_layers():
    return Chain(block(4, 8), Conv(8, 12, 1), torch.nn.Linear(12, 20), SparseMaxPool(2, 2, key="pool"),
                 Conv(20, 5, 2, key="pool", inverse=True, bias=True))


@pytest.mark.parametrize("make", [lambda: Backbone("centerpoint"), lambda: Backbone("unet"), odd_layers])
def test_one_call_turns_a_model_into_a_net_that_agrees_in_every_layer(make, tmp_path):
    model, x = make(), some_sites()
    result = vs.sparse(**vs.from_spconv(model, x, folder=tmp_path), backend="cpu")
    assert model.training
    assert_gives(result, model.eval()(x))
    compared = result.report.comparison
    assert compared.first_bad_layer is None and compared.diagnosis == []
    assert len(compared.layers) == len(result.layers) and max(each.relative for each in compared.layers) < 1e-5


@pytest.mark.parametrize("backend", BACKENDS)
def test_pools_linear_layers_and_single_taps_go_backward(backend, tmp_path):
    model, x = odd_layers().eval(), some_sites(share=0.2)
    result = vs.sparse(**vs.from_spconv(model, x, folder=tmp_path), backend=backend, backward=True)
    x.features.requires_grad_()
    model(x).features.sum().backward()
    for key, tensor in {"input": x.features, **dict(model.named_parameters())}.items():
        assert error_of(result.gradients[key], tensor.grad) < (0.05 if backend.startswith("cuda-") else 1e-4), key


def test_says_what_a_net_cannot_hold(tmp_path):
    class Squashes(torch.nn.Module):
        def forward(self, x):
            return replace(x, features=x.features.tanh())

    with pytest.raises(ValueError, match=r"2 reads the result of tanh\(\) in 1"):
        vs.from_spconv(Chain(Conv(4, 4), Squashes(), Conv(4, 4)), some_sites(), folder=tmp_path)


def rearranged(change):
    def plant(module):
        module.weight.data = change(module.weight.data).reshape(module.weight.shape).clone()
    return plant


MISTAKES = [("layout", "conv2.1.0", rearranged(lambda w: w.permute(1, 2, 3, 4, 0))),
            ("layout", "conv3.0.0", rearranged(lambda w: w.permute(0, 4, 1, 2, 3))),
            ("layout", "inv_conv3.0", rearranged(lambda w: w.permute(1, 2, 3, 0, 4))),
            ("flipped", "conv_up_t2.conv2", rearranged(lambda w: w.flip(1, 2, 3))),
            ("flipped", "conv_out.0", rearranged(lambda w: w.flip(1))),
            ("swapped", "conv_input.0", rearranged(lambda w: w.transpose(1, 3))),
            ("padding", "conv4.0.0", lambda module: setattr(module, "padding", (1, 1, 1))),
            ("eps", "conv2.2.1", lambda module: setattr(module, "eps", 1e-5)),
            ("unexplained", "conv3.1.0", rearranged(torch.randn_like))]


@pytest.mark.parametrize("cause, layer, plant", MISTAKES)
def test_finds_the_first_bad_layer_and_its_cause(cause, layer, plant, tmp_path):
    model, x = Backbone("unet"), some_sites()
    trained = vs.from_spconv(model, x, folder=tmp_path / "trained")
    plant(model.get_submodule(layer))
    deployed = vs.from_spconv(model, x, folder=tmp_path / "deployed")
    compared = vs.sparse(**{**trained, "against": deployed["against"]}).report.comparison
    assert (compared.first_bad_name, [each.cause for each in compared.diagnosis]) == (layer, [cause])
    also = ["inv_conv4.0"] if cause == "padding" else []  # It has its strided layer's padding.
    assert [each.name for each in compared.layers if not each.alone_agrees] == [layer, *also]


def without_sites(kept):
    def change(arrays):
        rows = kept(arrays["2.indices"])
        return {key: array[rows] if key.startswith("2.") else array for key, array in arrays.items()}
    return change


@pytest.mark.parametrize("cause, change", [
    ("border", without_sites(lambda sites: sites[:, 3] < 7)),
    ("dropped", without_sites(lambda sites: np.arange(len(sites)) < 500)),
    ("swapped", lambda arrays: {key: each[:, [0, 3, 2, 1]] if key.endswith("indices") else each
                                for key, each in arrays.items()}),
    ("overflow", lambda arrays: {key: each.astype(np.float16) if key == "2.features" else each
                                 for key, each in arrays.items()}),
    ("input", lambda arrays: {key: each * 2 if key.endswith("features") else each for key, each in arrays.items()})])
@pytest.mark.filterwarnings("ignore:overflow")
def test_names_what_became_of_a_folder_of_outputs(cause, change, tmp_path):
    model = Chain(Conv(4, 8), torch.nn.ReLU(), Conv(8, 8, 3, 2))
    model[2].weight.data *= 1e5
    trained = vs.from_spconv(model, some_sites(), folder=tmp_path)
    (tmp_path / "theirs").mkdir()
    for key, array in change(dict(np.load(trained["against"]))).items():
        np.save(tmp_path / "theirs" / f"{key}.npy", array)
    compared = vs.sparse(**{**trained, "against": tmp_path / "theirs"}).report.comparison
    assert [each.cause for each in compared.diagnosis] == [cause]


def test_the_gate_names_the_frame_and_the_layer(tmp_path):
    words = ["--net", "preset:second", "--voxel", 0.2, "--range", "0,0,0,6.4,6.4,8", "--backend", "cpu"]
    for folder in "frames", "outputs":
        (tmp_path / folder).mkdir()
    for frame in range(3):
        (torch.rand(900, 4) * 6).numpy().tofile(tmp_path / f"frames/{frame:06}.bin")
        cli_json("sparse", "-i", tmp_path / f"frames/{frame:06}.bin", *words,
                 "--save-layers", tmp_path / f"outputs/{frame:06}.npz")
    gate = ["sparse", "--sequence", "-i", tmp_path / "frames", *words, "--against", tmp_path / "outputs",
            "--max-relative", 1e-4]
    assert run_cli(*gate).returncode == 0
    arrays = dict(np.load(tmp_path / "outputs/000001.npz"))
    arrays["conv3.0.0.features"] *= 1.01
    np.savez(tmp_path / "outputs/000001.npz", **arrays)
    ended = run_cli(*gate)
    assert ended.returncode == 3 and "Frame 1:" in ended.stderr and "conv3.0.0" in ended.stderr


def test_the_gate_fails_with_nothing_to_compare():
    ended = run_cli("sparse", "-i", "sample:room?points=500", "--range", "500,500,500,510,510,510", "--voxel", 0.1,
                    "--against", "reference", "--max-relative", 0, "--iterations", 1)
    assert ended.returncode == 3 and "nothing was compared" in ended.stderr


@pytest.mark.parametrize("most_points, most_voxels", [(5, 0), (0, 150), (2, 40), (1, 1)])
def test_caps_keep_what_the_stock_voxeliser_keeps(most_points, most_voxels):
    points = (torch.randn(3000, 4) * 0.7).numpy()
    voxels = {}
    inside = 0
    for point in points:
        cell = tuple(np.floor((point[:3] + np.float32(2)) / np.float32(0.5)).astype(int)[::-1])
        inside += 0 <= min(cell) and max(cell) < 8
        if 0 <= min(cell) and max(cell) < 8 and (cell in voxels or len(voxels) < (most_voxels or 1e9)):
            voxels.setdefault(cell, []).append(point)
    result = vs.sparse(points, voxel=0.5, range=(-2, -2, -2, 2, 2, 2.1), max_points_per_voxel=most_points,
                       max_voxels=most_voxels, fields="intensity,z,0")
    kept = [np.array(voxels[cell][:most_points or None]) for cell in sorted(voxels)]
    np.testing.assert_array_equal(result.input.indices[:, 1:], sorted(voxels))
    np.testing.assert_allclose(result.input.features, [[*each.mean(0)[[3, 2]], 0] for each in kept], atol=1e-6)
    counts, in_voxels = result.report.input, sum(map(len, voxels.values()))
    assert (counts.over_voxel_cap, counts.over_point_cap) == (inside - in_voxels, in_voxels - sum(map(len, kept)))
    assert result.report.parameters.effective_range_max == [2, 2, 2]
