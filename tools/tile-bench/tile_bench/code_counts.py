"""Our machine code beside Triton's."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from statistics import geometric_mean

from .cases import Case
from .chart import Chart
from .errors import BenchError, require_module
from .isa import Counts, format_widths
from .report import Report, judge
from .targets import TARGETS
from .toolchain import Toolchain, run

MEAN_RATIO_GOAL = 0.80
WORST_RATIO_GOAL = 1.0

_OURS, _GENERAL, _TRITON = "mlir-tile", "mlir-tile, general", "Triton"
_COLUMNS = (
    "Kernel Compiler Instructions Ratio Registers Spills Loads Stores Guarded Branches Barriers"
)


def count_ours(tools: Toolchain, case: Case, *options: str) -> dict[str, Counts]:
    isa = TARGETS[tools.chip].isa
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "assembly")
        command = tools.compile_command(tools.source(case), isa.emit, output)
        run(*command, f"--entry={case.entry}", *options)
        kernels = isa.count(output.read_text())
    if case.entry not in kernels:
        raise BenchError(f"tile-compile made no kernel '{case.entry}'")
    return kernels


def count_triton(chip: str, case: Case) -> dict[str, Counts]:
    from .peers import triton_compiler, triton_kernels

    target = TARGETS[chip]
    forms = {
        _TRITON: triton_kernels.OPERATIONS,
        f"{_TRITON}, `n // 8 * 8`": triton_kernels.WORKAROUNDS,
    }
    counts = {}
    for name, operations in forms.items():
        if case.operation in operations:
            assembly = triton_compiler.prepare(case, target, operations)()
            (counts[name],) = target.isa.count(assembly).values()
    return counts


def measure(tools: Toolchain, cases: Sequence[Case]) -> Report:
    require_module("triton")
    from .peers import triton_compiler

    counts = {}
    for case in cases:
        kernels = count_ours(tools, case)
        ours = {_OURS: kernels[case.entry]}
        if general := kernels.get(f"{case.entry}__general"):
            ours[_GENERAL] = general
        counts[case.entry] = ours | count_triton(tools.chip, case)

    report = Report()
    report.add_text(
        f"Static counts for {tools.chip}: {tools.describe()} and {triton_compiler.describe()}, "
        f"both assembled by {TARGETS[tools.chip].isa.describe()}."
    )
    report.add_table(
        _COLUMNS.split(),
        (_row(entry, name, versions) for entry, versions in counts.items() for name in versions),
    )
    ratios = [_ratio(counts[case.entry], _OURS) for case in cases if case.in_goal]
    if ratios:
        mean, worst = geometric_mean(ratios), max(ratios)
        report.add_text(
            f"Over {', '.join(f'`{case.entry}`' for case in cases if case.in_goal)}, the ratio's "
            f"geometric mean is **{mean:.3f}** (goal: at most {MEAN_RATIO_GOAL:.2f}, "
            f"{judge(mean <= MEAN_RATIO_GOAL)}) and its maximum {worst:.3f} "
            f"(goal: at most {WORST_RATIO_GOAL:.2f}, {judge(worst <= WORST_RATIO_GOAL)})."
        )
    report.chart = Chart(
        f"Instructions on {tools.chip} (fewer is better)",
        {
            entry: {name: versions[name].instructions for name in (_OURS, _TRITON)}
            for entry, versions in counts.items()
        },
    )
    return report


def _ratio(versions: dict[str, Counts], name: str) -> float:
    return versions[name].instructions / versions[_TRITON].instructions


def _row(entry: str, name: str, versions: dict[str, Counts]) -> list[object]:
    counts = versions[name]
    return [
        f"`{entry}`" if name == _OURS else "",
        name,
        counts.instructions,
        f"{_ratio(versions, name):.2f}" if name == _OURS else "",
        counts.registers,
        counts.spill_bytes,
        format_widths(counts.loads),
        format_widths(counts.stores),
        counts.guarded_accesses,
        counts.branches,
        counts.barriers,
    ]
