"""`layernorm_apply` on one simulated IPU tile, beside the code of Graphcore's compiler."""

import json
import re
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .errors import BenchError
from .report import Report, judge
from .toolchain import Toolchain, run

KERNEL = "layernorm_apply"
# Of the result's size plus one; each of three f16 operations rounds.
TOLERANCE = 4e-3
MOST_BUNDLES = 2.5


@dataclass(frozen=True)
class Shape:
    rows: int
    width: int
    shards: int
    # What the simulator makes of Graphcore's code; test/unit/Emulator/IPU checks these.
    their_cycles: int | None
    goal: float = 1.0
    offset: int = 0  # how many elements past an aligned address x starts

    def __str__(self) -> str:
        displaced = f", x displaced {2 * self.offset} bytes" if self.offset else ""
        return f"{self.rows}, {self.width}, {self.shards}{displaced}"


SHAPES = (
    Shape(1, 1152, 1, 4554, goal=0.8),
    Shape(1, 1152, 1, 6834, offset=2),
    Shape(4, 96, 3, 4086),
    Shape(2, 50, 2, 2178),
    Shape(1, 8, 1, 1170),
    Shape(3, 403, 2, None),
)


def _simulate(tools: Toolchain, source: Path, shape: Shape, scratch: Path) -> tuple[int, bool]:
    """Returns the cycles, and whether the result is right."""
    random = np.random.default_rng(0)
    whole = random.standard_normal((shape.rows, shape.shards, shape.width)).astype("f2")
    exact = whole.astype("f8")
    scale, bias = random.standard_normal((2, shape.width)).astype("f2")
    moments = np.stack([exact.mean(2), exact.var(2) * shape.width], 2).astype("f4")
    arrays = (whole[:, 0], scale, bias, moments, np.full_like(whole[:, 0], np.nan))
    files = [f"{scratch}/in{number}.npy" for number in range(len(arrays))]
    for file, array in zip(files, arrays, strict=True):
        np.save(file, array)
    files[0] += f"@{shape.offset}"

    stats = scratch / "stats.json"
    options = (f"--target={tools.chip}", "--ipu-tiles=1", f"--stats={stats}")
    run(tools.program("tile-run"), source, *options, f"--output-dir={scratch}", "--", *files)
    mean, variance = exact.mean((1, 2))[:, None], exact.var((1, 2))[:, None]
    expected = (exact[:, 0] - mean) / np.sqrt(variance + 1e-6) * scale + bias
    right = np.allclose(np.load(scratch / "arg4.npy"), expected, TOLERANCE, TOLERANCE)
    return json.loads(stats.read_text())["cycles"], right


def count_bundles_per_element(assembly: str) -> float:
    """In the fast version's best `rpt` loop that stores f16 elements."""
    codelet = assembly.partition(f"__runCodelet_{KERNEL}:")[2].partition(".size")[0]
    counts = []
    for loop in re.finditer(r"\brpt [^,]+, (\d+)", codelet):
        body = re.findall(r"\{[^{}]*\}", codelet[loop.end() :])[: int(loop[1]) + 1]
        if stored_bits := sum(map(int, re.findall(r"\bst(32|64)", "".join(body)))):
            counts.append(len(body) / (stored_bits / 16))
    if not counts:
        raise BenchError(f"{KERNEL} has no rpt loop that stores")
    return min(counts)


def measure(tools: Toolchain) -> Report:
    source = tools.checkout / "examples" / f"{KERNEL}.mlir"
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        results = [_simulate(tools, source, shape, scratch) for shape in SHAPES]
        output = scratch / "codelets.s"
        resources = run(*tools.compile_command(source, "ipu-asm", output), "--report")
        bundles = count_bundles_per_element(output.read_text())
    # The columns are threads, registers, shared bytes and spill bytes.
    spills = re.search(rf"^{KERNEL}(?: +\d+){{3}} +(\d+)", resources, re.MULTILINE)
    if not spills:
        raise BenchError(f"the report names no spills of {KERNEL}:\n{resources}")

    report = Report(failed=not all(right for _, right in results))
    report.add_text(f"Modelled clocks of `{KERNEL}` on one {tools.chip} tile.")
    rows = []
    for shape, (cycles, right) in zip(SHAPES, results, strict=True):
        row = [str(shape), "yes" if right else "**no**", str(cycles)]
        if shape.their_cycles:
            ratio = cycles / shape.their_cycles
            goal = f"at most {shape.goal}, {judge(ratio <= shape.goal)}"
            rows.append([*row, str(shape.their_cycles), f"{ratio:.2f}", goal])
        else:
            rows.append([*row, "cannot run it", "", ""])
    header = ["Rows, width, shards", "Right", "mlir-tile", "Graphcore's", "Ratio", "Goal"]
    report.add_table(header, rows)
    report.add_text(
        f"The fast version's inner loop has **{bundles:g}** bundles per element (Graphcore's: 3; "
        f"goal: at most {MOST_BUNDLES}, {judge(bundles <= MOST_BUNDLES)}). It spills {spills[1]} "
        f"bytes (Graphcore's has 32 spills; goal: none, {judge(spills[1] == '0')})."
    )
    return report
