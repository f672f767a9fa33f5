# A library's calls, on the mock driver.
# RUN: rm -rf %t && mkdir %t && cd %t
# RUN: tile-compile %S/Inputs/programs.mlir --target=sm_90 --emit=library -o libone.so
# RUN: tile-compile %S/Inputs/programs.mlir --target=sm_100 --emit=library --entry=fill -o libnewer.so
# RUN: tile-compile %S/Inputs/programs.mlir --target=sm_90 --emit=llvm -o kernels.ll
# RUN: cp libone.so copy.so
# RUN: env LD_LIBRARY_PATH=%mock_cuda TILE_MOCK_KERNELS=kernels.ll %python %s

import ctypes
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor
from ctypes import byref, c_bool, c_double, c_float, c_int8, c_int16, c_int64, c_uint16, c_void_p

import numpy as np

OK, ASSERTION_FAILED, INVALID_ARGUMENT, UNAVAILABLE, OUT_OF_MEMORY, DEVICE_ERROR = range(6)
NOT_READY = 600

driver = ctypes.CDLL("libcuda.so.1")
one, copy, newer = (ctypes.CDLL(f"./{name}.so") for name in ("libone", "copy", "libnewer"))
one.one_message.restype = newer.newer_message.restype = ctypes.c_char_p


def cuda(function, *arguments):
    result = getattr(driver, function)(*arguments)
    assert result == 0, f"{function} returned {result}"


def create(function, *arguments):
    handle = c_void_p()
    cuda(function, byref(handle), *arguments)
    return handle


def get_free_bytes():
    free, total = c_int64(), c_int64()
    cuda("cuMemGetInfo_v2", byref(free), byref(total))
    return free.value


class Buffer:
    def __init__(self, stream, values, dtype=np.int32):
        self.stream, self.host = stream, np.array(values, dtype)
        self.bytes, self.pointer = c_int64(self.host.nbytes), c_void_p(self.host.ctypes.data)
        self.address = create("cuMemAllocAsync", self.bytes, stream)
        self.memref = self.address, c_int64(len(values))
        cuda("cuMemcpyHtoDAsync_v2", self.address, self.pointer, self.bytes, stream)
        cuda("cuStreamSynchronize", stream)

    def read(self):
        cuda("cuMemcpyDtoHAsync_v2", self.pointer, self.address, self.bytes, self.stream)
        cuda("cuStreamSynchronize", self.stream)
        return self.host.tolist()


class LibraryTest(unittest.TestCase):
    def setUp(self):
        """Each test has a context in which nothing is loaded yet."""
        cuda("cuInit", 0)
        self.context = create("cuCtxCreate_v4", None, 0, 0)
        self.stream = create("cuStreamCreate", 1)

    def expect(self, status, code, message=""):
        self.assertEqual(status, code, one.one_message())
        self.assertIn(message, one.one_message().decode())

    def twice(self, data, scratch_size=64, library=one):
        return library.twice(self.stream, *data.memref, c_int64(scratch_size))

    def test_launches_without_waiting(self):
        self.expect(one.one_init(), OK)
        data = Buffer(self.stream, [1, 2, 3])
        self.expect(self.twice(data), OK)
        self.assertEqual(driver.cuStreamQuery(self.stream), NOT_READY)
        self.expect(one.one_status(self.stream), OK)
        cuda("cuStreamQuery", self.stream)
        self.assertEqual(data.read(), [2, 4, 6])

    def test_passes_every_scalar_type(self):
        out = Buffer(self.stream, [0] * 5, np.float64)
        integers = (
            c_bool(True),
            c_int8(-20),
            c_int16(-300),
            -4000,
            c_int64(-(2**40)),
            c_int64(2**50),
        )
        floats = c_uint16(0x3800), c_uint16(0x4040), c_float(0.25), c_double(2**-40)
        self.expect(
            one.scalars(self.stream, out.address, *map(c_int64, (3, 2)), *integers, *floats), OK
        )
        self.assertEqual(out.read(), [-4319, 0, 2**50 - 2**40, 0, 9.75 + 2**-40])

    def test_failed_call_changes_and_leaks_nothing(self):
        self.expect(one.one_init(), OK)
        data = Buffer(self.stream, [1, 2, 3])
        free = get_free_bytes()
        status = self.twice(data, 2)
        self.expect(status, ASSERTION_FAILED, 'the scratch is "too small" */ 100%s')
        self.expect(status, ASSERTION_FAILED, "programs.mlir:22:3")
        self.expect(self.twice(data, 2**40), OUT_OF_MEMORY, f"cannot allocate {2**42} bytes")
        self.expect(one.fill(self.stream, data.address, c_int64(-1), 0), INVALID_ARGUMENT, "is -1")
        self.assertEqual(data.read(), [1, 2, 3])
        self.expect(self.twice(data), OK)
        self.assertEqual(get_free_bytes(), free)

    def test_device_assertion_is_reported_once_by_its_own_library(self):
        self.expect(self.twice(Buffer(self.stream, [-1])), OK)
        self.assertEqual(copy.one_status(self.stream), OK)
        self.expect(one.one_status(self.stream), ASSERTION_FAILED, "first value is not positive")
        self.expect(self.twice(Buffer(self.stream, [1])), OK)
        self.expect(one.one_status(self.stream), OK)

    def test_graph_capture(self):
        data, graph = Buffer(self.stream, [1, 2, 3]), c_void_p()
        self.expect(one.one_init(), OK)
        cuda("cuStreamBeginCapture_v2", self.stream, 0)
        self.expect(self.twice(data), OK)
        # This misaligned view takes the general version, which has never run.
        self.expect(one.fill(self.stream, c_void_p(data.address.value + 8), c_int64(1), 7), OK)
        # Neither mistake spoils the capture.
        self.expect(one.one_status(self.stream), INVALID_ARGUMENT, "being captured")
        self.assertEqual(self.twice(data, library=copy), INVALID_ARGUMENT)
        cuda("cuStreamEndCapture", self.stream, byref(graph))
        self.assertEqual(data.read(), [1, 2, 3])

        executable = create("cuGraphInstantiateWithFlags", graph, c_int64(0))
        for _ in range(3):
            cuda("cuGraphLaunch", executable, self.stream)
        self.assertEqual(data.read(), [8, 16, 7])

    def test_threads_load_launch_and_fail_at_once(self):
        count = 8
        start = threading.Barrier(count)

        def work(number):
            cuda("cuCtxSetCurrent", self.context)
            stream = create("cuStreamCreate", 1)
            out = Buffer(stream, [-1] * 100)
            start.wait()
            for size in range(100, 80, -1):
                self.expect(one.fill(stream, out.address, c_int64(size), size + number), OK)
            status = one.fill(stream, out.address, c_int64(~number), 0)
            start.wait()
            self.expect(status, INVALID_ARGUMENT, f"but is {~number}")
            self.assertEqual(out.read(), [max(i + 1, 81) + number for i in range(100)])

        with ThreadPoolExecutor(count) as pool:
            list(pool.map(work, range(count)))

    def test_thread_without_a_context_gets_the_primary_one_even_after_a_reset(self):
        for value in (5, 6):
            cuda("cuCtxSetCurrent", None)
            self.expect(one.one_init(), OK)
            primary = create("cuDevicePrimaryCtxRetain", 0)
            self.assertEqual(create("cuCtxGetCurrent").value, primary.value)
            out = Buffer(None, [0])
            self.expect(one.fill(None, *out.memref, value), OK)
            self.assertEqual(out.read(), [value])
            cuda("cuDevicePrimaryCtxReset_v2", 0)

    def test_driver_error_names_the_kernel(self):
        out = Buffer(self.stream, [0])
        create("cuCtxCreate_v4", None, 0, 0)
        self.expect(one.one_init(), OK)
        status = one.fill(self.stream, *out.memref, 1)
        self.expect(status, DEVICE_ERROR, "cannot launch kernel 'fill")
        self.expect(status, DEVICE_ERROR, "CUDA_ERROR_INVALID_HANDLE")

    def test_older_device_is_unavailable(self):
        self.assertEqual(newer.newer_init(), UNAVAILABLE)
        self.assertEqual(
            newer.newer_message(), b"Mock CUDA device (sm_90) cannot run code for sm_100"
        )


unittest.main()
