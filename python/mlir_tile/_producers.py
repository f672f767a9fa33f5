"""How each library shares its arrays. The extension asks `classify` once for each type."""

import numbers
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

_VERSION = (1, 0)


class Producer:
    """Any library that has DLPack."""

    # Whether the type's `__dlpack_c_exchange_api__`, if any, may replace the next two methods.
    may_exchange = True
    immutable = False
    # Tells whether an array's values are the negation of its memory, which DLPack cannot say.
    is_negated: Callable[[Any], bool] | None = None

    def share(self, array: Any) -> object:
        """A DLPack capsule."""
        try:
            return array.__dlpack__(max_version=_VERSION)
        except TypeError:
            return array.__dlpack__()

    def current_stream(self, array: Any) -> int | None:
        """The stream on which the library now works on the array's device, if it tells."""
        return None

    def order(self, array: Any, stream: int) -> None:
        """Makes `stream`, as DLPack numbers it, wait for the work that produces `array`."""
        array.__dlpack__(stream=stream)

    def holds_bfloat16(self, array: Any) -> bool:
        """Whether the uint16 elements of the array's capsule stand for bfloat16."""
        return False


class _NumPy(Producer):
    may_exchange = False

    def share(self, array: Any) -> object:
        try:
            return array.__dlpack__(max_version=_VERSION)
        except BufferError:
            if not self.holds_bfloat16(array):
                raise
            return array.view(np.uint16).__dlpack__(max_version=_VERSION)

    def holds_bfloat16(self, array: Any) -> bool:
        # The type comes from ml_dtypes.
        return bool(array.dtype.type.__name__ == "bfloat16" and array.dtype.isnative)


class _PyTorch(Producer):
    def __init__(self) -> None:
        self.is_negated = sys.modules["torch"].Tensor.is_neg

    def share(self, array: Any) -> object:
        # Unlike `__dlpack__`, this takes tensors that require gradients, and touches no stream.
        return sys.modules["torch"].utils.dlpack.to_dlpack(array)

    def current_stream(self, array: Any) -> int | None:
        return stream_handle(sys.modules["torch"].cuda.current_stream(array.device))

    def order(self, array: Any, stream: int) -> None:
        super().order(array.detach(), stream)


class _CuPy(Producer):
    def share(self, array: Any) -> object:
        return array.__dlpack__(stream=-1)

    def current_stream(self, array: Any) -> int | None:
        return stream_handle(sys.modules["cupy"].cuda.get_current_stream(array.device.id))


class _JAX(Producer):
    immutable = True


_LIBRARIES = {"numpy": _NumPy, "torch": _PyTorch, "cupy": _CuPy, "jax": _JAX, "jaxlib": _JAX}


def classify(kind: type) -> Producer | type | None:
    """A producer for a type of array; bool, int or float for a type of number; else None."""
    if issubclass(kind, bool | np.bool_):
        return bool
    if issubclass(kind, numbers.Integral):
        return int
    if issubclass(kind, numbers.Real) or (
        issubclass(kind, np.generic) and kind.__name__ == "bfloat16"
    ):
        return float
    if issubclass(kind, np.generic) or not hasattr(kind, "__dlpack__"):
        return None
    packages = (base.__module__.partition(".")[0] for base in kind.__mro__)
    return next((_LIBRARIES[name] for name in packages if name in _LIBRARIES), Producer)()


def stream_handle(stream: Any) -> int:
    """The driver's handle for a stream of PyTorch, CuPy or cuda.core, or for a handle."""
    handle = stream
    if hasattr(stream, "__cuda_stream__"):
        handle = stream.__cuda_stream__()[1]
    elif not isinstance(stream, int):
        handle = getattr(stream, "cuda_stream", getattr(stream, "ptr", None))
    if isinstance(handle, bool) or not isinstance(handle, int) or not 0 <= handle < 2**64:
        raise TypeError(f"expected a stream or its handle, but got {stream!r}")
    return handle
