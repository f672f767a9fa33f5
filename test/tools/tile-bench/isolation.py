# RUN: %python %s

import os
import signal
import time

from tile_bench.device.isolation import Failure, run_isolated


def work(item):
    if item == "crash":
        os.kill(os.getpid(), signal.SIGKILL)
    if item == "hang":
        signal.pause()
    return 1 / item


if __name__ == "__main__":
    later = time.monotonic() + 600
    assert list(run_isolated(work, [1, 0, 2, "crash", 4], later)) == [
        1,
        Failure("ZeroDivisionError: division by zero"),
        0.5,
        Failure("its process ended with status -9"),
        0.25,
    ]
    late = Failure("out of time")
    assert list(run_isolated(work, ["hang", "hang"], later, patience=0.2)) == [late, late]
    assert list(run_isolated(work, ["hang", 1], time.monotonic() + 0.2)) == [late, late]
