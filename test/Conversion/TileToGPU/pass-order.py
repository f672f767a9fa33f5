# RUN: %python %s %examples
# Each pass runs alone or in any sensible order, and what it prints parses again.

import re
import subprocess
import sys
from pathlib import Path

CONVERT = "--convert-tile-to-gpu"
STAGES = [
    "--tile-insert-checks",
    "--tile-version",
    "--tile-propagate-bounds",
    "--tile-coalesce",
    "--tile-explain-accesses",
    "--tile-allocate-shared",
    "--tile-insert-barriers",
    CONVERT,
    "--tile-unroll",
]
BEFORE_CONVERSION = STAGES[: STAGES.index(CONVERT)]


def run(source, *command):
    result = subprocess.run(command, input=source, text=True, capture_output=True)
    assert result.returncode == 0, f"{example.name}: {' '.join(command)}\n{result.stderr}"
    return result.stdout


def check_upstream_only(lowered):
    assert "gpu.launch_func" in run(lowered, "mlir-opt")
    assert not re.search(r"tensor<|#tile\.", lowered)


NAMES = ("gelu", "load_fma_store", "rmsnorm", "cumsum", "histogram")
examples = [Path(sys.argv[1], f"{name}.mlir") for name in NAMES]
for example in examples:
    source = example.read_text()
    for stage in STAGES:
        run(run(source, "tile-opt", stage), "tile-opt", "--tile-to-gpu")

    # The text between two stages carries all that the next one needs.
    text = source
    for stage in [*STAGES, "--tile-propagate-bounds"]:
        text = run(text, "tile-opt", stage)
    check_upstream_only(text)

    for order in (
        ["--tile-to-gpu"],
        ["--tile-to-gpu", "--tile-to-gpu"],
        ["--tile-coalesce", "--tile-version", "--tile-propagate-bounds", CONVERT],
        [*reversed(BEFORE_CONVERSION), CONVERT],
        [stage for stage in STAGES for _ in range(2)],
        [step for stage in STAGES for step in (stage, "--canonicalize", "--cse")],
    ):
        check_upstream_only(run(source, "tile-opt", *order))
