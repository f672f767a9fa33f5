"""Device arrays on a mock driver, which runs a stream's work only when it is waited for.

No real library runs on a mock, so these stand-ins share its memory in the ways that they do.
"""

import ctypes
import os
import sys
import types
from concurrent.futures import ThreadPoolExecutor
from ctypes import POINTER, byref, c_int, c_int32, c_int64, c_uint8, c_uint16, c_uint32, c_void_p

import mlir_tile as tile
import numpy as np
import pytest

CHIP = os.environ.get("TILE_MOCK_CHIP")
if not CHIP:
    pytest.skip("drivers.test runs these on each mock driver", allow_module_level=True)
IS_CUDA = CHIP.startswith("sm_")
DEVICE_TYPE, DEVICE_NAME = (2, "cuda") if IS_CUDA else (10, "rocm")
NOT_READY = 600

driver = ctypes.CDLL("libcuda.so.1" if IS_CUDA else "libamdhip64.so.7")
new_capsule = ctypes.PYFUNCTYPE(ctypes.py_object, c_void_p, ctypes.c_char_p, c_void_p)(
    ("PyCapsule_New", ctypes.pythonapi)
)


def function(cuda, hip):
    return getattr(driver, cuda if IS_CUDA else hip)


def create_stream():
    stream = c_void_p()
    assert function("cuStreamCreate", "hipStreamCreateWithFlags")(byref(stream), 1) == 0
    return stream.value


def is_busy(stream):
    return function("cuStreamQuery", "hipStreamQuery")(c_void_p(stream)) == NOT_READY


class Tensor(ctypes.Structure):
    _fields_ = (
        ("data", c_void_p),
        ("device", c_int32 * 2),
        ("rank", c_int32),
        ("type", c_uint8 * 2),
        ("lanes", c_uint16),
        ("shape", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),
        ("byte_offset", c_int64),
    )


class Array:
    """Has only `__dlpack__`, like JAX's."""

    def __init__(self, values, dtype=np.float32, device=(DEVICE_TYPE, 0)):
        host, address = np.array(values, dtype), c_void_p()
        allocate = function("cuMemAllocAsync", "hipMallocAsync")
        assert allocate(byref(address), c_int64(host.nbytes + 8), None) == 0
        kind = (2 if host.dtype.kind == "f" else 0, 8 * host.itemsize)
        self.shape = (c_int64 * host.ndim)(*host.shape)
        self.tensor = Tensor(address, (DEVICE_TYPE, 0), host.ndim, kind, 1, self.shape, None, 8)
        self.told = []
        tile.arrays.assign(self, host)
        self.tensor.device = device

    def __dlpack__(self, stream=None):
        if stream not in (None, -1):
            self.told.append(stream)
        return new_capsule(ctypes.addressof(self.tensor), b"dltensor", None)

    def read(self):
        return tile.arrays.to_numpy(self).tolist()


class Exchanging(Array):
    """Has DLPack's table of C functions, like PyTorch's."""

    stream = None

    @staticmethod
    @ctypes.PYFUNCTYPE(c_int, ctypes.py_object, POINTER(Tensor))
    def _describe(array, tensor):
        tensor[0] = array.tensor
        return 0

    @staticmethod
    @ctypes.PYFUNCTYPE(c_int, c_int32, c_int32, POINTER(c_void_p))
    def _current_stream(device_type, ordinal, stream):
        stream[0] = Exchanging.stream
        return 0


class Table(ctypes.Structure):
    _fields_ = (("version", c_uint32 * 2), ("functions", c_void_p * 6))


FUNCTIONS = (ctypes.cast(f, c_void_p) for f in (Exchanging._describe, Exchanging._current_stream))
TABLE, TABLE_NAME = Table((1, 3), (None,) * 4 + tuple(FUNCTIONS)), b"dlpack_exchange_api"
Exchanging.__dlpack_c_exchange_api__ = new_capsule(ctypes.addressof(TABLE), TABLE_NAME, None)


class LikeCuPy(Array):
    __module__ = "cupy"
    device = types.SimpleNamespace(id=0)
    stream = 0


@pytest.fixture(scope="module")
def compiled(programs, tmp_path_factory):
    module = tile.compile(programs)
    kernels = tmp_path_factory.mktemp("mock") / "kernels.ll"
    kernels.write_bytes(module.emit("llvm"))
    os.environ["TILE_MOCK_KERNELS"] = str(kernels)
    if IS_CUDA:
        # Compiling has opened no device; the arrays' library does that.
        assert driver.mockCountReferences(0) == 0
        context = c_void_p()
        assert driver.cuDevicePrimaryCtxRetain(byref(context), 0) == 0
        assert driver.cuCtxSetCurrent(context) == 0
    return module


@pytest.fixture(scope="module", params=["compiled", "library"])
def module(request, compiled, tmp_path_factory):
    if request.param == "compiled":
        return compiled
    path = tmp_path_factory.mktemp("library") / "libprograms.so"
    compiled.save_library(path)
    return tile.load(path)


@pytest.fixture(autouse=True)
def _streams(compiled, monkeypatch):
    def current(device):
        return types.SimpleNamespace(ptr=LikeCuPy.stream)

    cupy = types.SimpleNamespace(cuda=types.SimpleNamespace(get_current_stream=current))
    monkeypatch.setitem(sys.modules, "cupy", cupy)
    Exchanging.stream, LikeCuPy.stream = create_stream(), create_stream()
    yield
    tile.synchronize()


def test_the_device_is_the_default(compiled):
    assert (compiled.target, compiled.emulated, compiled.statistics) == (CHIP, False, None)
    assert compiled.device.startswith("Mock")


@pytest.mark.parametrize("kind", [Exchanging, LikeCuPy])
def test_a_call_is_enqueued_on_the_current_stream(module, kind):
    x, y = kind([1, 2, 3]), kind([0, 0, 0])
    assert tile.describe(x).device == f"{DEVICE_NAME}:0"
    module.scale(x, y, 2)
    assert is_busy(kind.stream) and not is_busy(None)
    assert (y.read(), x.told) == ([2, 4, 6], [])


def test_an_explicit_stream(module):
    x, stream = Exchanging([1]), create_stream()
    for given in (stream, types.SimpleNamespace(cuda_stream=stream)):
        module.scale(x, x, 3, stream=given)
    assert is_busy(stream) and not is_busy(Exchanging.stream)
    module.synchronize()
    assert x.read() == [9]
    with pytest.raises(TypeError, match="expected a stream"):
        module.scale(x, x, 3, stream="main")


@pytest.mark.parametrize("kind", [Array, LikeCuPy])
def test_another_library_is_told_of_the_stream_and_waited_for(module, kind):
    x, y = Exchanging([1]), kind([0])
    module.scale(x, y, 5)
    assert y.told == [Exchanging.stream] and not is_busy(Exchanging.stream)
    assert y.read() == [5]


def test_the_default_stream_as_dlpack_numbers_it(module):
    x = Array([1])
    module.scale(x, x, 5)
    assert set(x.told) == {int(IS_CUDA)} and x.read() == [5]


def test_host_assertions_raise_at_once_and_device_ones_on_waiting(module):
    with pytest.raises(tile.KernelAssertionError, match="no elements"):
        module.checked(Exchanging([], np.int32))
    module.checked(Exchanging([1, -1], np.int32))
    with pytest.raises(tile.KernelAssertionError, match="negative"):
        tile.synchronize()
    module.synchronize()


def test_host_arrays_go_there_and_back(module):
    x, y = np.arange(6, dtype=np.float32).reshape(2, 3), np.zeros((3, 4), np.float32)
    module.copy(x.T, y[:, ::2])
    assert y.tolist() == [[0, 0, 3, 0], [1, 0, 4, 0], [2, 0, 5, 0]]


def test_arrays_in_the_wrong_place(module, programs):
    x, host = Exchanging([1]), np.ones(1, np.float32)
    with pytest.raises(ValueError, match=f"on cpu, but an earlier one is on {DEVICE_NAME}:0"):
        module.scale(x, host, 1)
    with pytest.raises(ValueError, match=r"is on \w+:0, but this program takes arrays on a"):
        module.scale(Exchanging([1], device=(12 - DEVICE_TYPE, 0)), x, 1)
    with pytest.raises(ValueError, match="takes only arrays on the cpu"):
        tile.compile(programs, "reference").scale(x, x, 1)
    with pytest.raises(TypeError, match="neither the cpu nor"):
        module.scale(Exchanging([1], device=(8, 0)), x, 1)
    absent = Exchanging([1], device=(DEVICE_TYPE, 99))
    with pytest.raises(tile.DeviceError, match="device 99"):
        module.scale(absent, absent, 1)


def test_a_thread_without_a_context_uses_the_arrays_device(module):
    # This device is not current, and the streams are not its own.
    x = Exchanging([1], device=(DEVICE_TYPE, 3))
    with pytest.raises(tile.DeviceError):
        module.scale(x, x, 2)
    Exchanging.stream = None
    with ThreadPoolExecutor(1) as pool:
        pool.submit(module.scale, x, x, 2).result()
    assert x.read() == [2]
    if IS_CUDA:
        references = driver.mockCountReferences(3)
        module.scale(x, x, 2)
        assert driver.mockCountReferences(3) == references


def test_a_wait_that_fails_is_made_again(module):
    x, stream, graph = Exchanging([1]), c_void_p(create_stream()), c_void_p()
    module.scale(x, x, 2)
    assert function("cuStreamBeginCapture_v2", "hipStreamBeginCapture")(stream, 0) == 0
    with pytest.raises(ValueError, match="cannot wait for the device"):
        module.synchronize()
    function("cuStreamEndCapture", "hipStreamEndCapture")(stream, byref(graph))
    module.synchronize()
    assert not is_busy(Exchanging.stream)


def test_a_warm_call_can_be_captured(module):
    x, stream, graph = Exchanging([1]), c_void_p(Exchanging.stream), c_void_p()
    assert module.scale.time(x, x, 2, repeats=2) > 0
    assert function("cuStreamBeginCapture_v2", "hipStreamBeginCapture")(stream, 0) == 0
    module.scale(x, x, 3)
    assert function("cuStreamEndCapture", "hipStreamEndCapture")(stream, byref(graph)) == 0
    assert x.read() == [4]
    assert function("cuGraphLaunch", "hipGraphLaunch")(graph, stream) == 0
    assert x.read() == [12]
