"""What a call from Python costs before the driver, and what a new process pays for a kernel."""

import json
import sys
import tempfile
from pathlib import Path
from typing import Any

from .errors import BenchError, Unavailable, require_module
from .report import Report, judge
from .toolchain import Toolchain, describe_processor, run

MICROSECONDS_GOAL = 10


def _probe(tools: Toolchain, cache: Path, *arguments: str) -> Any:
    driver = tools.program("libcuda.so.1", "libexec/idle-driver")
    settings = (f"PYTHONPATH={tools.build / 'python'}", f"TILE_CACHE_DIR={cache}")
    script = Path(__file__).with_name("python_probe.py")
    source = tools.checkout / "examples" / "rmsnorm.mlir"
    output = run("env", *settings, sys.executable, "-P", script, driver, source, *arguments)
    return json.loads(output.splitlines()[-1])


def measure(tools: Toolchain, repeat: int) -> Report:
    require_module("torch")
    if not any(tools.build.glob("python/mlir_tile/_runtime.*so")):
        raise Unavailable("this build has no Python package")
    with tempfile.TemporaryDirectory() as scratch:
        caches = [Path(scratch, str(number)) for number in range(min(repeat, 5))]
        starts = {
            label: [_probe(tools, cache, "start") for cache in caches] for label in ("Miss", "Hit")
        }
        calls = _probe(tools, caches[0], "calls", str(10 * repeat))
    if any(start["compiles"] != 1 for start in starts["Miss"]):
        raise BenchError("a miss of the cache did not compile exactly once")

    report = Report()
    report.add_text(
        f"{tools.describe()} with Python {sys.version.split()[0]} on {describe_processor()}."
    )
    report.add_table(
        ["Warm call of", "On", "µs"],
        ((callee, arrays, f"{time:.2f}") for callee, arrays, time in calls),
    )
    worst = max(time for _, _, time in calls)
    report.add_text(
        f"The slowest call takes **{worst:.2f} µs** "
        f"(goal: under {MICROSECONDS_GOAL}, {judge(worst < MICROSECONDS_GOAL)})."
    )
    columns = {"import": "Import, ms", "compile": "`compile` and first call, ms"}
    report.add_table(
        ["Cache, in a new process", *columns.values(), "Compiles"],
        (
            (
                label,
                *(f"{min(start[column] for start in runs):.1f}" for column in columns),
                max(start["compiles"] for start in runs),
            )
            for label, runs in starts.items()
        ),
    )
    again = sum(start["compiles"] for start in starts["Hit"])
    report.add_text(f"Hits compiled **{again}** times (goal: never, {judge(not again)}).")
    return report
