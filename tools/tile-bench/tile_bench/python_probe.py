"""One process of python_calls.py: python_probe.py DRIVER SOURCE (start | calls REPEAT)."""

import ctypes
import json
import os
import runpy
import sys
import time
import timeit
from pathlib import Path
from typing import Any

import numpy as np

ENTRY = "rmsnorm_f32_1009"
SHAPES = ((64, 1009), (1009,), (64, 1009))
CALLS = 200
EXCHANGE = b"dlpack_exchange_api"


def measure_start(driver_path: str, source: Path) -> dict[str, float]:
    driver = ctypes.CDLL(driver_path)
    arrays = [np.zeros(shape, np.float32) for shape in SHAPES]
    start = time.perf_counter()
    import mlir_tile
    import mlir_tile._compiler

    imported = time.perf_counter()
    parsed: list[object] = []
    parse = mlir_tile._compiler.Program

    def count(*arguments: Any) -> Any:
        parsed.append(arguments)
        return parse(*arguments)

    vars(mlir_tile._compiler)["Program"] = count
    mlir_tile.compile(source, entry=ENTRY)[ENTRY](*arrays, 1e-6)
    done = time.perf_counter()
    if driver.getLaunches() != 1:
        sys.exit("the call did not reach the driver")
    times = {"import": 1e3 * (imported - start), "compile": 1e3 * (done - imported)}
    return times | {"compiles": len(parsed)}


def _device_tensors(torch: Any, driver: ctypes.CDLL) -> list[Any]:
    """PyTorch's own tensors and export, but said to be on the device."""
    pointer, name = ctypes.c_void_p, ctypes.c_char_p
    api = ctypes.pythonapi
    unwrap = ctypes.PYFUNCTYPE(pointer, ctypes.py_object, name)(("PyCapsule_GetPointer", api))
    wrap = ctypes.PYFUNCTYPE(ctypes.py_object, pointer, name, pointer)(("PyCapsule_New", api))
    relabel = ctypes.CFUNCTYPE(pointer, pointer)(("relabel", driver))
    table = relabel(unwrap(torch.Tensor.__dlpack_c_exchange_api__, EXCHANGE))
    torch.Tensor.__dlpack_c_exchange_api__ = wrap(table, EXCHANGE, None)
    return [torch.zeros(shape) for shape in SHAPES]


def measure_calls(driver_path: str, source: Path, repeat: int) -> list[tuple[str, str, float]]:
    import mlir_tile
    import torch

    driver = ctypes.CDLL(driver_path)
    module = mlir_tile.compile(source, entry=ENTRY)
    library = Path(os.environ["TILE_CACHE_DIR"], "librmsnorm.so")
    module.save_library(library)
    callees = {
        "A compiled entry": module[ENTRY],
        "A library's entry": mlir_tile.load(library)[ENTRY],
        "A Python kernel": runpy.run_path(str(source.parent / "python/rmsnorm.py"))["rmsnorm"],
    }
    kinds = {
        "PyTorch tensors on the device": _device_tensors(torch, driver),
        "NumPy arrays, to copy": [np.zeros(shape, np.float32) for shape in SHAPES],
    }
    rows = []
    for label, callee in callees.items():
        for kind, (x, w, y) in kinds.items():
            callee(x, w, y, 1e-6)
            before = driver.getLaunches()
            names = {"callee": callee, "x": x, "w": w, "y": y}
            times = timeit.repeat(
                "callee(x, w, y, 1e-6)", number=CALLS, repeat=repeat, globals=names
            )
            if driver.getLaunches() - before != CALLS * repeat:
                sys.exit("not every call reached the driver")
            rows.append((label, kind, 1e6 * min(times) / CALLS))
    return rows


if __name__ == "__main__":
    where = sys.argv[1], Path(sys.argv[2])
    is_start = sys.argv[3] == "start"
    print(
        json.dumps(measure_start(*where) if is_start else measure_calls(*where, int(sys.argv[4])))
    )
