"""Turns a spconv model into a net by watching it run. Modules are known by their attributes, so spconv is never
imported."""

import importlib
import json
import os
import pathlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._clouds import Path
from ._frameworks import to_numpy

Layer = dict[str, Any]

_RELUS = {"relu", "relu_"}
_ADDS = {"add", "add_", "__add__", "__radd__", "__iadd__"}
_COPIES = {"clone", "contiguous", "detach", "to", "float", "half", "type", "dropout"}


def _window(module: Any) -> Layer:
    def triple(value: Any) -> list[int]:
        return [int(each) for each in np.broadcast_to(value, 3)]

    return {"kernel": triple(module.kernel_size),
            **{key: triple(getattr(module, key)) for key in ("stride", "padding", "dilation")}}


def _is_sparse_layer(module: Any) -> bool:
    return hasattr(module, "subm") and hasattr(module, "kernel_size")


class _Recorder:
    def __init__(self, torch: Any) -> None:
        self.torch = torch
        self.layers: list[Layer] = []
        self.weights: dict[str, NDArray[Any]] = {}
        self.outputs: dict[str, NDArray[Any]] = {}
        self.shape: list[int] = []
        self.layout = "auto"
        # By a tensor's id: the tensor, which keeps that id its own, and the layer that gave it.
        self._sources: dict[int, tuple[Any, str]] = {}
        self._strided: dict[str, str] = {}
        self._paths: list[str] = []
        self._inside_layer = False
        self._lost_at = "an operation"

    def is_layer(self, module: Any) -> bool:
        nn = self.torch.nn
        return _is_sparse_layer(module) or isinstance(module, (nn.BatchNorm1d, nn.SyncBatchNorm, nn.ReLU, nn.Linear))

    def enter(self, path: str, module: Any, given: Any) -> None:
        self._paths.append(path)
        self._inside_layer = self.is_layer(module)
        if _is_sparse_layer(module) and not self.shape:
            self.shape = [int(extent) for extent in given.spatial_shape]
            self._keep("input", given.features, given.indices)

    def leave(self, module: Any, given: Any, result: Any) -> None:
        path = self._paths.pop()
        source = self._source_of(getattr(given, "features", given)) if self.is_layer(module) else None
        if _is_sparse_layer(module):
            if source is None:
                raise ValueError(f"{path} reads the result of {self._lost_at}, which a net cannot hold")
            name = self._add(path, self._sparse_layer(path, module), source, result.features, result.indices)
            self._keep_weights(name, module)
            if self.layers[-1]["type"] in ("conv", "maxpool"):
                self._strided[getattr(module, "indice_key", "")] = name
        elif source is not None and result.dim() == 2:
            kind = "batchnorm" if hasattr(module, "running_mean") else "linear" if hasattr(module, "weight") else "relu"
            layer = {"type": kind, **({"eps": module.eps} if kind == "batchnorm" else {})}
            self._keep_weights(self._add(path, layer, source, result), module)
        self._inside_layer = False

    def see_call(self, name: str, arguments: Any, keywords: Any, result: Any) -> None:
        """What a module's forward() does between layers."""
        if self._inside_layer or not arguments or not isinstance(result, self.torch.Tensor):
            return
        operands = list(arguments[0]) if isinstance(arguments[0], (list, tuple)) else list(arguments[:2])
        sources = [self._source_of(each) for each in operands]
        first = sources[0] if sources else None
        if first is None:
            return
        axis = keywords.get("dim", keywords.get("axis", arguments[1] if len(arguments) > 1 else 0))
        path = (self._paths[-1] + "." if self._paths[-1] else "")
        flat = result.dim() == 2
        if name in _RELUS and flat:
            self._add(path + "relu", {"type": "relu"}, first, result)
        elif name in _ADDS and flat and sources[1] and keywords.get("alpha", 1) == 1:
            self._add(path + "add", {"type": "add", "with": sources[1]}, first, result)
        elif name in ("cat", "concat") and flat and all(sources) and axis in (1, -1):
            for count, other in enumerate(sources[1:], 2):
                part = result if count == len(sources) else self.torch.cat(operands[:count], 1)
                first = self._add(path + "concat", {"type": "concat", "with": other}, first, part)
        elif name == "sum" and flat and operands[0].dim() == 3 and axis in (2, -1):
            self._add(path + "reduce", {"type": "reduce", "out_channels": result.shape[1]}, first, result)
        elif name in _COPIES or (name in ("view", "reshape") and result.shape[:1] == operands[0].shape[:1]):
            self._sources[id(result)] = (result, first)
        else:
            self._sources.pop(id(result), None)
            self._lost_at = f"{name}() in {self._paths[-1] or 'the model'}"

    def _source_of(self, tensor: Any) -> str | None:
        return self._sources.get(id(tensor), (None, None))[1]

    def _sparse_layer(self, path: str, module: Any) -> Layer:
        pools = not hasattr(module, "weight")
        if module.ndim != 3 or getattr(module, "transposed", False) or (
                pools and (module.subm or "Max" not in type(module).__name__)):
            raise ValueError(f"{path} is a {type(module).__name__}, which a net cannot hold")
        if pools:
            return {"type": "maxpool", **_window(module)}
        layer: Layer = {"out_channels": module.out_channels}
        if module.inverse:
            return {"type": "inverse", "of": self._strided[module.indice_key], **layer}
        window = _window(module)
        if module.subm:
            return {"type": "subm", "kernel": window["kernel"], "dilation": window["dilation"], **layer}
        return {"type": "conv", **window, **layer}

    def _add(self, path: str, layer: Layer, source: str, features: Any, indices: Any = None) -> str:
        name, uses = path or layer["type"], 1
        while name + ".features" in self.outputs:
            name, uses = f"{path}#{uses + 1}", uses + 1
        self.layers.append({"name": name, **layer, "from": source})
        self._keep(name, features, indices)
        return name

    def _keep(self, name: str, features: Any, indices: Any) -> None:
        self._sources[id(features)] = (features, name)
        # Copies, since a later layer may work in place.
        self.outputs[name + ".features"] = to_numpy(features).astype(np.float32)
        if indices is not None:
            self.outputs[name + ".indices"] = to_numpy(indices).astype(np.int32)

    def _keep_weights(self, name: str, module: Any) -> None:
        if hasattr(module, "running_mean"):
            if module.running_mean is None:
                raise ValueError(f"{name} keeps no running statistics, which a net needs")
            self.weights[name + ".weight"] = np.ones(module.num_features, np.float32)
            self.weights[name + ".bias"] = np.zeros(module.num_features, np.float32)
        for key in "weight", "bias", "running_mean", "running_var":
            if getattr(module, key, None) is not None:
                self.weights[f"{name}.{key}"] = to_numpy(getattr(module, key)).astype(np.float32)
        if hasattr(module, "inverse") and tuple(module.weight.shape) == (
                module.out_channels, *module.kernel_size, module.in_channels):
            self.layout = "spconv2"


def from_spconv(model: Any, *inputs: Any, folder: Path) -> dict[str, Any]:
    """Runs `model(*inputs)` once, as for inference, and saves its sparse layers as a net with what each one gave.

    folder: gets net.json, weights.npz, layers.npz, and the input as indices.npy and features.npy.

    Returns keywords for `sparse()`, which then compares every layer: `vs.sparse(**vs.from_spconv(...))`.
    """
    torch: Any = importlib.import_module("torch")
    recorder = _Recorder(torch)

    class Watch(torch.overrides.TorchFunctionMode):  # type: ignore[misc]
        def __torch_function__(self, function: Any, _: Any, arguments: Any = (), keywords: Any = None) -> Any:
            result = function(*arguments, **(keywords or {}))
            recorder.see_call(getattr(function, "__name__", ""), arguments, keywords or {}, result)
            return result

    hooks = []
    for path, module in model.named_modules():
        hooks += [module.register_forward_pre_hook(
                      lambda own, given, path=path: recorder.enter(path, own, given[0] if given else None)),
                  module.register_forward_hook(
                      lambda own, given, result: recorder.leave(own, given[0] if given else None, result))]
    training = [module for module in model.modules() if module.training]
    try:
        model.eval()
        with torch.no_grad(), Watch():
            model(*inputs)
    finally:
        for hook in hooks:
            hook.remove()
        for module in training:
            module.training = True
    if not recorder.layers:
        raise ValueError("the model ran no sparse layer")

    place = pathlib.Path(os.fsdecode(folder))
    place.mkdir(parents=True, exist_ok=True)
    net = {"layout": recorder.layout, "checkpoint": "weights.npz", "layers": recorder.layers}
    (place / "net.json").write_text(json.dumps(net, indent=1) + "\n")
    np.savez(place / "weights.npz", **recorder.weights)
    np.savez(place / "layers.npz", **recorder.outputs)
    for kind in "indices", "features":
        np.save(place / f"{kind}.npy", recorder.outputs["input." + kind])
    return {"net": place / "net.json", "indices": place / "indices.npy", "features": place / "features.npy",
            "shape": recorder.shape, "against": place / "layers.npz"}
