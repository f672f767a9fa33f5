"""The few calls of the CUDA driver that the checks need, so that they run without PyTorch."""

import ctypes
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from ctypes import byref, c_int, c_size_t, c_uint64, c_void_p
from typing import Any

import numpy as np

from ..arrays import Array
from ..errors import BenchError, Unavailable

_CAPTURE_MODE_GLOBAL = 0
_STREAM_NON_BLOCKING = 1


class Driver:
    """Device 0, with its primary context current and a stream of its own."""

    def __init__(self) -> None:
        try:
            self._cuda = ctypes.CDLL("libcuda.so.1")
        except OSError:
            raise Unavailable("there is no CUDA driver (libcuda.so.1)") from None
        self._device, context, self._stream = c_int(), c_void_p(), c_void_p()
        self._call("cuInit", 0)
        self._call("cuDeviceGet", byref(self._device), 0)
        self._call("cuDevicePrimaryCtxRetain", byref(context), self._device)
        self._call("cuCtxSetCurrent", context)
        self._call("cuStreamCreate", byref(self._stream), _STREAM_NON_BLOCKING)

    @property
    def stream(self) -> int:
        return self._stream.value or 0

    def describe(self) -> str:
        name = ctypes.create_string_buffer(256)
        self._call("cuDeviceGetName", name, len(name), self._device)
        return name.value.decode()

    @contextmanager
    def upload(self, data: Array) -> Iterator[int]:
        """Yields the address of a copy of `data`, which is contiguous and not empty."""
        address, size = c_uint64(), c_size_t(data.nbytes)
        self._call("cuMemAllocAsync", byref(address), size, self._stream)
        self._call("cuMemcpyHtoDAsync_v2", address, c_void_p(data.ctypes.data), size, self._stream)
        self.synchronize()
        yield address.value
        self._call("cuMemFreeAsync", address, self._stream)

    def download(self, address: int, like: Array) -> Array:
        data = np.empty_like(like)
        target, size = c_void_p(data.ctypes.data), c_size_t(data.nbytes)
        self._call("cuMemcpyDtoHAsync_v2", target, c_uint64(address), size, self._stream)
        self.synchronize()
        return data

    def synchronize(self) -> None:
        self._call("cuStreamSynchronize", self._stream)

    def run_as_graph(self, enqueue: Callable[[], None]) -> None:
        """Captures what `enqueue` puts on the stream, and replays it once."""
        graph, executable = c_void_p(), c_void_p()
        self._call("cuStreamBeginCapture_v2", self._stream, _CAPTURE_MODE_GLOBAL)
        enqueue()
        self._call("cuStreamEndCapture", self._stream, byref(graph))
        self._call("cuGraphInstantiateWithFlags", byref(executable), graph, c_uint64(0))
        self._call("cuGraphLaunch", executable, self._stream)
        self.synchronize()
        self._call("cuGraphExecDestroy", executable)
        self._call("cuGraphDestroy", graph)

    def _call(self, function: str, *arguments: Any) -> None:
        if status := getattr(self._cuda, function)(*arguments):
            name = ctypes.c_char_p()
            self._cuda.cuGetErrorName(status, byref(name))
            raise BenchError(f"{function} failed with {(name.value or b'').decode() or status}")
