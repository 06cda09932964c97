"""Copies a checkpoint's float tensors into an .npz, and never runs its pickle. Arguments: the two files."""

import sys

sys.path = [folder for folder in sys.path if folder]  # The working folder may be a download.

import inspect  # noqa: E402
import tarfile  # noqa: E402
from collections.abc import Iterator, Mapping  # noqa: E402
from typing import Any  # noqa: E402

import numpy as np  # noqa: E402
import torch  # noqa: E402


def tensors_in(value: Any, key: str) -> Iterator[tuple[str, Any]]:
    if isinstance(value, torch.Tensor) and value.is_floating_point():
        yield key, value.detach().float().numpy()
    elif isinstance(value, Mapping):
        for name, inner in value.items():
            if not str(name).startswith("optimizer"):
                yield from tensors_in(inner, f"{key}.{name}" if key else str(name))


def load(path: str) -> Any:
    if "weights_only" not in inspect.signature(torch.load).parameters:
        sys.exit(f"PyTorch {torch.__version__} cannot read it without running it; that takes 1.13 or later")
    # Before 2.6, PyTorch ran the pickles in its oldest format even with weights_only.
    if tarfile.is_tarfile(path):
        sys.exit("it is in PyTorch's old tar format, which cannot be read safely")
    try:
        return torch.load(path, map_location="cpu", weights_only=True)
    except Exception as failure:
        lines = str(failure).splitlines() or [type(failure).__name__]
        cause = next((line[line.index("Unsupported"):] for line in lines if "Unsupported" in line), lines[0])
        sys.exit(f"it is damaged, or holds more than tensors and could run code ({cause[:120]}). "
                 "Save the model's state_dict() alone")


np.savez(sys.argv[2], **dict(tensors_in(load(sys.argv[1]), "")))
