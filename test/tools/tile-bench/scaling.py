# RUN: %python %s
# The times at these small sizes mean nothing, so the arithmetic is checked on given ones.

import shutil
import sys
from pathlib import Path
from unittest import mock

from tile_bench import scaling
from tile_bench.generated import SHAPES, Shape
from tile_bench.toolchain import Usage, measure_usage, run

compiler = Path(shutil.which("tile-compile"))
for shape in SHAPES:
    run("sh", "-c", 'echo "$1" | "$0" - --target=apple', compiler, shape.generate(2))

busy = "import time; x = b'x' * 200_000_000\nwhile time.process_time() < 0.3: pass"
usage = measure_usage(sys.executable, "-c", busy)
assert usage.seconds >= 0.29 and usage.peak >= 2e8, usage


def quadratic_time_and_linear_memory(_compiler, source, *_options):
    size = source.read_text().count("#")
    return Usage(5 + size**2, 1e8 + size * 1e6)


with mock.patch.object(scaling, "measure_usage", quadratic_time_and_linear_memory):
    report = scaling.measure(compiler.parents[1], ["ipu2"], [Shape("Marks", "#".__mul__, 2)])
text = " ".join(str(report).split())
assert "| ipu2 | Marks | 20 | 400.00 | **100.0** | 20 | 10.0 |" in text, text
assert "**100.0** times (goal: at most 15, **missed**)" in text, text
assert "**10.0** times (goal: at most 15, met)" in text, text
