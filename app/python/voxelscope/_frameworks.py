"""The little that differs between NumPy, PyTorch and CuPy. Neither of the last two is ever imported here."""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray


def _is(array: Any, module: str, kind: str) -> bool:
    return isinstance(array, getattr(sys.modules.get(module), kind, ()))


def to_numpy(array: Any) -> NDArray[Any]:
    """A view where that is possible, and a copy of what is on a GPU."""
    if _is(array, "torch", "Tensor"):
        array = array.detach().cpu()
        return np.asarray(array.float() if array.is_floating_point() and array.element_size() < 4 else array)
    return np.asarray(array.get() if _is(array, "cupy", "ndarray") else array)


class Gpu:
    """A tensor's framework, for work on its current stream."""

    def __init__(self, tensor: Any) -> None:
        self._is_torch = _is(tensor, "torch", "Tensor")
        self._xp: Any = sys.modules["torch" if self._is_torch else "cupy"]
        self._device = tensor.device

    @staticmethod
    def of(array: Any) -> "Gpu | None":
        """None for what is in the host's memory."""
        on_gpu = array.is_cuda if _is(array, "torch", "Tensor") else _is(array, "cupy", "ndarray")
        return Gpu(array) if on_gpu else None

    def stream(self) -> tuple[Any, int]:
        """The current stream, and its handle."""
        stream = self._xp.cuda.current_stream(self._device) if self._is_torch else self._xp.cuda.get_current_stream()
        return stream, stream.cuda_stream if self._is_torch else stream.ptr

    def as_points(self, tensor: Any) -> Any:
        """float32 with x, y and z side by side, or None if narrowing to that would round."""
        xp = self._xp
        if tensor.dtype != xp.float32:
            if (tensor.element_size() if self._is_torch else tensor.itemsize) > 2:
                return None
            tensor = tensor.float() if self._is_torch else tensor.astype(xp.float32)
        rows, columns = tensor.stride() if self._is_torch else (step // 4 for step in tensor.strides)
        if columns == 1 and rows >= 3:
            return tensor
        return tensor.contiguous() if self._is_torch else xp.ascontiguousarray(tensor)

    def capsule(self, tensor: Any) -> Any:
        """Through DLPack, with no wait: the work is on the tensor's own stream."""
        return self._xp.to_dlpack(tensor) if self._is_torch else tensor.__dlpack__(stream=-1)

    def empty_bytes(self, count: int) -> Any:
        if self._is_torch:
            return self._xp.empty(count, dtype=self._xp.uint8, device=self._device)
        return self._xp.empty(count, dtype=self._xp.uint8)

    def as_floats(self, data: Any) -> Any:
        return data.view(self._xp.float32)

    def copy_of(self, array: NDArray[Any]) -> Any:
        return self._xp.from_numpy(array).to(self._device) if self._is_torch else self._xp.asarray(array)
