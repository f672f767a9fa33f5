"""Threads that compile, use the cache and call, all at once."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import mlir_tile as tile
import numpy as np
import pytest

COUNT = 4


@pytest.fixture(autouse=True)
def _switch_often():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    yield
    sys.setswitchinterval(interval)


def run_at_once(work):
    start = threading.Barrier(COUNT)

    def wait_and_work(number):
        start.wait()
        return work(number)

    with ThreadPoolExecutor(COUNT) as pool:
        return list(pool.map(wait_and_work, range(COUNT)))


def test_the_cache_gets_what_one_thread_writes(programs, tmp_path, monkeypatch):
    targets = ["reference", "sm_90", "gfx942", "vulkan"]

    def compile_and_call(target):
        x = np.ones(3, np.float32)
        tile.compile(programs, target, entry="scale", emulate=True).scale(x, x, 2)
        assert x.tolist() == [2, 2, 2]

    def fill_cache(name, run):
        monkeypatch.setenv("TILE_CACHE_DIR", str(tmp_path / name))
        run()
        return {file.name: file.read_bytes() for file in (tmp_path / name).iterdir()}

    # Pairs of threads miss together, and later find what the other pair has written.
    def work(number):
        for target in targets[:: 1 if number % 2 else -1]:
            compile_and_call(target)

    together = fill_cache("together", lambda: run_at_once(work))
    assert len(together) == len(targets)
    assert together == fill_cache("alone", lambda: work(0))


def test_a_kernel_is_specialised_for_each_thread():
    @tile.kernel(target="reference")
    def add(x, *, STEP):
        for i in tile.grid(1):
            x[i] = x[i] + STEP

    def work(number):
        x = np.zeros(1, np.int32)
        for step in (1, 10 * number, 100):
            add(x, STEP=step)
        return x[0]

    assert run_at_once(work) == [101 + 10 * number for number in range(COUNT)]


def test_all_modules_are_waited_for_while_more_appear(programs):
    runnable = tile.compile(programs, "reference", entry="scale")._runnable

    def work(number):
        libraries = []
        for _ in range(100):
            libraries.append(tile.module.Library(runnable))
            tile.synchronize()
        return len(libraries)

    assert run_at_once(work) == [100] * COUNT
