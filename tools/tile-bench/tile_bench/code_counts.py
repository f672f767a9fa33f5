"""Our machine code beside Triton's."""

import re
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from .cases import Case, Goal
from .chart import Chart
from .errors import BenchError, Unavailable, require_module
from .goals import Comparison, judge_full_tiles
from .isa import Counts, format_widths
from .report import Report
from .targets import TARGETS
from .toolchain import Toolchain, run
from .traffic import add_traffic

_OURS, _TRITON = "mlir-tile", "Triton"
_FULL, _GENERAL = f"{_OURS}, full tiles", f"{_OURS}, general"

# The `else` of the test for full tiles, found by its indentation.
_EDGE_PATH = re.compile(r"^( +)\} else \{\n(?:\1 .*\n)*\1(?=\} \{tile\.edge_test\})", re.MULTILINE)


def count_ours(
    tools: Toolchain, case: Case, *options: str, source: Path | None = None
) -> dict[str, Counts]:
    isa = TARGETS[tools.chip].isa
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "assembly")
        command = tools.compile_command(source or tools.source(case), isa.emit, output)
        run(*command, f"--entry={case.entry}", *options)
        kernels = isa.count(output.read_text())
    if case.kernel not in kernels:
        raise BenchError(f"tile-compile made no kernel '{case.kernel}'")
    return kernels


def count_full_tiles(tools: Toolchain, case: Case, source: Path | None = None) -> Counts | None:
    """The kernel with its test for full tiles, but without its edge path, if it has one."""
    stages = ("--tile-insert-checks", "--tile-version", "--tile-propagate-bounds")
    text, edges = _EDGE_PATH.subn(
        r"\1", run(tools.program("tile-opt"), source or tools.source(case), *stages)
    )
    if not edges:
        return None
    with tempfile.NamedTemporaryFile("w", suffix=".mlir") as file:
        file.write(text)
        file.flush()
        return count_ours(tools, case, source=Path(file.name))[case.kernel]


def count_triton(chip: str, case: Case) -> dict[str, Counts]:
    from .peers import triton_compiler, triton_operations

    target = TARGETS[chip]
    forms = {
        _TRITON: triton_operations.OPERATIONS | triton_operations.PARTS,
        f"{_TRITON}, `n // 8 * 8`": triton_operations.WORKAROUNDS,
    }
    counts = {}
    for name, operations in forms.items():
        if compile_afresh := triton_compiler.prepare(case, target, operations):
            (counts[name],) = target.isa.count(compile_afresh()).values()
    return counts


def measure(tools: Toolchain, cases: Sequence[Case]) -> Report:
    if not cases:
        raise Unavailable("these kernels are counted in the matrix part")
    require_module("triton")
    from .peers import triton_compiler

    counts, comparisons = {}, defaultdict(list)
    for case in cases:
        kernels = count_ours(tools, case)
        ours = {_OURS: kernels[case.kernel]}
        if case.goal is Goal.FULL_TILES and (full := count_full_tiles(tools, case)):
            ours[_FULL] = full
        if general := kernels.get(f"{case.kernel}__general"):
            ours[_GENERAL] = general
        counts[case.kernel] = versions = ours | count_triton(tools.chip, case)
        if case.goal:
            spills = sum(kernel.spill_bytes for kernel in kernels.values())
            compared = ours.get(_FULL, ours[_OURS])
            comparisons[case.goal].append(Comparison(case, compared, versions[_TRITON], spills))

    report, target = Report(), TARGETS[tools.chip]
    report.add_text(
        f"Static counts for {tools.chip}: {tools.describe()} and {triton_compiler.describe()}, "
        f"both assembled by {target.isa.describe()}."
    )
    rows = [_row(entry, name, versions) for entry, versions in counts.items() for name in versions]
    columns = [name for name in rows[0] if name != "Guarded" or target.isa.has_predicates]
    report.add_table(columns, ([row[name] for name in columns] for row in rows))
    if comparisons[Goal.WHOLE_KERNEL]:
        target.goals(report, comparisons[Goal.WHOLE_KERNEL])
    if comparisons[Goal.FULL_TILES]:
        judge_full_tiles(report, comparisons[Goal.FULL_TILES])
    add_traffic(report, tools, cases)
    bars: dict[str, dict[str, float]] = {
        kernel: {
            name: versions[name].instructions
            for name in (_OURS, _FULL, _TRITON)
            if name in versions
        }
        for kernel, versions in counts.items()
        if _TRITON in versions
    }
    if bars:
        report.chart = Chart(f"Instructions on {tools.chip} (fewer is better)", bars)
    return report


def _row(entry: str, name: str, versions: dict[str, Counts]) -> dict[str, object]:
    counts, triton = versions[name], versions.get(_TRITON)
    return {
        "Kernel": f"`{entry}`" if name == _OURS else "",
        "Compiler": name,
        "Instructions": counts.instructions,
        "Ratio": f"{counts.instructions / triton.instructions:.2f}"
        if triton and name in (_OURS, _FULL)
        else "",
        "Registers": counts.registers,
        "Spills": counts.spill_bytes,
        "Loads": format_widths(counts.loads),
        "Stores": format_widths(counts.stores),
        "Guarded": counts.guarded_accesses,
        "Branches": counts.branches,
        "Barriers": counts.barriers,
    }
