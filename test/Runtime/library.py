# A library's calls, on each mock driver.
# DEFINE: %{chip} = sm_90
# DEFINE: %{other} = sm_100
# DEFINE: %{compile} = tile-compile %S/Inputs/programs.mlir
# DEFINE: %{build} = %{compile} --target=%{chip} --emit=library -o libone.so \
# DEFINE:   && %{compile} --target=%{other} --emit=library --entry=fill -o libnewer.so \
# DEFINE:   && %{compile} --target=%{chip} --emit=llvm -o kernels.ll && cp libone.so copy.so
# RUN: rm -rf %t && mkdir %t && cd %t
# RUN: %{build}
# RUN: env LD_LIBRARY_PATH=%mock_cuda TILE_MOCK_KERNELS=kernels.ll %python %s CudaTest
# REDEFINE: %{chip} = gfx942
# REDEFINE: %{other} = gfx1100
# RUN: %{build}
# RUN: env LD_LIBRARY_PATH=%mock_hip TILE_MOCK_KERNELS=kernels.ll %python %s HipTest

import ctypes
import itertools
import os
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor
from ctypes import byref, c_bool, c_double, c_float, c_int8, c_int16, c_int64, c_uint16, c_void_p

import numpy as np

OK, ASSERTION_FAILED, INVALID_ARGUMENT, UNAVAILABLE, OUT_OF_MEMORY, DEVICE_ERROR = range(6)
NOT_READY = 600

driver = None  # that of the class under test
one, copy, newer = (ctypes.CDLL(f"./{name}.so") for name in ("libone", "copy", "libnewer"))
one.one_message.restype = newer.newer_message.restype = ctypes.c_char_p


class Driver:
    """Finds a function by the name that CUDA and HIP have in common, or else in `names`."""

    def __init__(self, file, prefix, **names):
        self.library, self.prefix, self.names = ctypes.CDLL(file), prefix, names

    def __getitem__(self, function):
        name = self.prefix + self.names.get(function, function)
        return getattr(self.library, name + "_v2", None) or getattr(self.library, name)


def call(function, *arguments):
    result = driver[function](*arguments)
    assert result == 0, f"{function} returned {result}"


def create(function, *arguments):
    handle = c_void_p()
    call(function, byref(handle), *arguments)
    return handle


def get_free_bytes():
    free, total = c_int64(), c_int64()
    call("MemGetInfo", byref(free), byref(total))
    return free.value


class Buffer:
    def __init__(self, stream, values, dtype=np.int32):
        self.stream, self.host = stream, np.array(values, dtype)
        self.bytes, self.pointer = c_int64(self.host.nbytes), c_void_p(self.host.ctypes.data)
        self.address = create("MemAllocAsync", self.bytes, stream)
        self.memref = self.address, c_int64(len(values))
        call("MemcpyHtoDAsync", self.address, self.pointer, self.bytes, stream)
        call("StreamSynchronize", stream)

    def read(self):
        call("MemcpyDtoHAsync", self.pointer, self.address, self.bytes, self.stream)
        call("StreamSynchronize", self.stream)
        return self.host.tolist()


class LibraryTests:
    """A subclass has `open_driver`, `use_new_context`, `use_context` and the drivers' words."""

    def setUp(self):
        """Each test has a context in which nothing is loaded yet."""
        global driver
        driver = self.open_driver()
        call("Init", 0)
        self.context = self.use_new_context()
        self.stream = create("StreamCreate", 1)

    def expect(self, status, code, message=""):
        self.assertEqual(status, code, one.one_message())
        self.assertIn(message, one.one_message().decode())

    def twice(self, data, scratch_size=64, library=one):
        return library.twice(self.stream, *data.memref, c_int64(scratch_size))

    def test_launches_without_waiting(self):
        self.expect(one.one_init(), OK)
        data = Buffer(self.stream, [1, 2, 3])
        self.expect(self.twice(data), OK)
        self.assertEqual(driver["StreamQuery"](self.stream), NOT_READY)
        self.expect(one.one_status(self.stream), OK)
        call("StreamQuery", self.stream)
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

    def exhaust_each_allocation(self, attempt):
        """Returns how many allocations `attempt` makes."""
        free = get_free_bytes()
        for others in itertools.count():
            driver.library.mockFailAllocation(others)
            status = attempt()
            driver.library.mockFailAllocation(-1)
            if status == OK:
                return others
            self.expect(status, OUT_OF_MEMORY)
            self.assertEqual(get_free_bytes(), free)

    def test_any_allocation_may_fail(self):
        data = Buffer(self.stream, [1, 2, 3])
        # The module, at least one version of four kernels, and the status record.
        self.assertGreaterEqual(self.exhaust_each_allocation(one.one_init), 6)
        # The scratch and two launches.
        self.assertEqual(self.exhaust_each_allocation(lambda: self.twice(data)), 3)
        self.assertEqual(data.read(), [2, 4, 6])

    def test_fault_ruins_its_context_and_no_other(self):
        self.expect(one.fill(self.stream, c_void_p(256), c_int64(1), 0), OK)
        self.expect(one.one_status(self.stream), DEVICE_ERROR, "cannot wait for the device")
        self.expect(one.fill(self.stream, c_void_p(256), c_int64(1), 0), DEVICE_ERROR)
        self.expect(one.one_status(self.stream), DEVICE_ERROR)
        self.use_new_context()
        out = Buffer(None, [0])
        self.expect(one.fill(None, *out.memref, 5), OK)
        self.assertEqual(out.read(), [5])

    def test_fork_is_refused(self):
        data = Buffer(self.stream, [1])
        self.expect(one.one_init(), OK)
        if (child := os.fork()) == 0:
            os._exit(self.twice(data))
        self.assertEqual(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), UNAVAILABLE)
        self.expect(self.twice(data), OK)

    def test_device_assertion_is_reported_once_by_its_own_library(self):
        self.expect(self.twice(Buffer(self.stream, [-1])), OK)
        self.assertEqual(copy.one_status(self.stream), OK)
        self.expect(one.one_status(self.stream), ASSERTION_FAILED, "first value is not positive")
        self.expect(self.twice(Buffer(self.stream, [1])), OK)
        self.expect(one.one_status(self.stream), OK)

    def test_graph_capture(self):
        data, graph = Buffer(self.stream, [1, 2, 3]), c_void_p()
        self.expect(one.one_init(), OK)
        call("StreamBeginCapture", self.stream, 0)
        self.expect(self.twice(data), OK)
        # This misaligned view takes the general version, which has never run.
        self.expect(one.fill(self.stream, c_void_p(data.address.value + 8), c_int64(1), 7), OK)
        # Neither mistake spoils the capture.
        self.expect(one.one_status(self.stream), INVALID_ARGUMENT, "being captured")
        self.assertEqual(self.twice(data, library=copy), INVALID_ARGUMENT)
        call("StreamEndCapture", self.stream, byref(graph))
        self.assertEqual(data.read(), [1, 2, 3])

        executable = create("GraphInstantiateWithFlags", graph, c_int64(0))
        for _ in range(3):
            call("GraphLaunch", executable, self.stream)
        self.assertEqual(data.read(), [8, 16, 7])

    def test_another_streams_capture_goes_on(self):
        data, captured = Buffer(self.stream, [1, 2, 3]), create("StreamCreate", 1)
        call("StreamBeginCapture", captured, 0)
        self.expect(self.twice(data), OK)
        self.expect(one.one_status(self.stream), OK)
        call("StreamEndCapture", captured, byref(c_void_p()))
        self.assertEqual(data.read(), [2, 4, 6])
        mode = ctypes.c_int(0)
        call("ThreadExchangeStreamCaptureMode", byref(mode))
        self.assertEqual(mode.value, 0)

    def test_default_stream_is_refused_while_a_blocking_one_is_captured(self):
        captured = create("StreamCreate", 0)
        call("StreamBeginCapture", captured, 0)
        status = one.one_init()
        call("StreamEndCapture", captured, byref(c_void_p()))
        self.expect(status, INVALID_ARGUMENT, "cannot use the stream")

    def test_threads_load_launch_and_fail_at_once(self):
        count = 8
        start = threading.Barrier(count)

        def work(number):
            self.use_context(self.context)
            stream = create("StreamCreate", 1)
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

    def test_driver_error_names_the_kernel(self):
        out = Buffer(self.stream, [0])
        self.use_new_context()
        self.expect(one.one_init(), OK)
        status = one.fill(self.stream, *out.memref, 1)
        self.expect(status, DEVICE_ERROR, "cannot launch kernel 'fill")
        self.expect(status, DEVICE_ERROR, self.invalid_handle)

    def test_other_device_is_unavailable(self):
        self.assertEqual(newer.newer_init(), UNAVAILABLE)
        self.assertEqual(newer.newer_message(), self.refusal)


class CudaTest(LibraryTests, unittest.TestCase):
    invalid_handle = "CUDA_ERROR_INVALID_HANDLE"
    refusal = b"Mock CUDA device (sm_90) cannot run code for sm_100"

    def open_driver(self):
        return Driver("libcuda.so.1", "cu")

    def use_new_context(self):
        return create("CtxCreate_v4", None, 0, 0)

    def use_context(self, context):
        call("CtxSetCurrent", context)

    def test_thread_without_a_context_gets_the_primary_one_even_after_a_reset(self):
        for value in (5, 6):
            call("CtxSetCurrent", None)
            self.expect(one.one_init(), OK)
            primary = create("DevicePrimaryCtxRetain", 0)
            self.assertEqual(create("CtxGetCurrent").value, primary.value)
            out = Buffer(None, [0])
            self.expect(one.fill(None, *out.memref, value), OK)
            self.assertEqual(out.read(), [value])
            call("DevicePrimaryCtxReset", 0)


class HipTest(LibraryTests, unittest.TestCase):
    invalid_handle = "hipErrorInvalidHandle"
    refusal = b"Mock HIP device (gfx942) cannot run code for gfx1100"
    unused_devices = itertools.count()

    def open_driver(self):
        return Driver(
            "libamdhip64.so.7",
            "hip",
            MemAllocAsync="MallocAsync",
            StreamCreate="StreamCreateWithFlags",
        )

    def use_new_context(self):
        device = next(self.unused_devices)
        self.use_context(device)
        return device

    def use_context(self, device):
        call("SetDevice", device)

    def test_failure_is_not_left_for_the_application_to_find(self):
        self.expect(self.twice(Buffer(self.stream, [1]), 2**40), OUT_OF_MEMORY)
        call("GetLastError")


unittest.main()
