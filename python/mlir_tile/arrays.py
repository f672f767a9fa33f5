"""Arrays of any library and device, seen through DLPack."""

from typing import Any, NamedTuple

import numpy as np
import numpy.typing as npt

from . import _runtime


class ArrayInfo(NamedTuple):
    """`dtype` is NumPy's name, strides count elements, and `device` is like "cpu" or "cuda:0"."""

    dtype: str
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    device: str
    address: int
    read_only: bool

    @property
    def is_contiguous(self) -> bool:
        """Whether the elements are packed in row-major order."""
        packed = 1
        for size, stride in zip(self.shape[::-1], self.strides[::-1], strict=True):
            if size > 1 and stride != packed:
                return 0 in self.shape
            packed *= size
        return True


def describe(array: object) -> ArrayInfo | None:
    """Returns None for anything but an array."""
    fields = _runtime.describe(array)
    return ArrayInfo(*fields) if fields else None


def _host_layout(array: object) -> tuple[tuple[int, ...], str]:
    info = describe(array)
    if info is None:
        raise TypeError(f"expected an array with __dlpack__, but got {type(array).__name__}")
    return info.shape, "uint16" if info.dtype == "bfloat16" else info.dtype


def to_numpy(array: object) -> npt.NDArray[Any]:
    """A contiguous copy on the host. bfloat16 comes as its bits, in uint16."""
    copy = np.empty(*_host_layout(array))
    _runtime.transfer(array, copy, False)
    return copy


def assign(array: object, values: npt.NDArray[Any]) -> None:
    """Writes to `array` what `to_numpy` could have read from it."""
    shape, dtype = _host_layout(array)
    if values.dtype != dtype:
        raise TypeError(f"expected {dtype} values, but got {values.dtype} ones")
    if values.shape != shape:
        raise ValueError(f"expected values of shape {shape}, but got {values.shape}")
    _runtime.transfer(array, values.copy(order="C"), True)
