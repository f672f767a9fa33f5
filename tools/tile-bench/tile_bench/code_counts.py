"""Our machine code beside Triton's."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from .cases import Case
from .chart import Chart
from .errors import BenchError, require_module
from .goals import Comparison
from .isa import Counts, format_widths
from .report import Report
from .targets import TARGETS
from .toolchain import Toolchain, run

_OURS, _GENERAL, _TRITON = "mlir-tile", "mlir-tile, general", "Triton"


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

    report, target = Report(), TARGETS[tools.chip]
    report.add_text(
        f"Static counts for {tools.chip}: {tools.describe()} and {triton_compiler.describe()}, "
        f"both assembled by {target.isa.describe()}."
    )
    rows = [_row(entry, name, versions) for entry, versions in counts.items() for name in versions]
    columns = [name for name in rows[0] if name != "Guarded" or target.isa.has_predicates]
    report.add_table(columns, ([row[name] for name in columns] for row in rows))
    if comparisons := [
        Comparison(case, counts[case.entry][_OURS], counts[case.entry][_TRITON])
        for case in cases
        if case.in_goal
    ]:
        target.goals(report, comparisons)
    report.chart = Chart(
        f"Instructions on {tools.chip} (fewer is better)",
        {
            entry: {name: versions[name].instructions for name in (_OURS, _TRITON)}
            for entry, versions in counts.items()
        },
    )
    return report


def _row(entry: str, name: str, versions: dict[str, Counts]) -> dict[str, object]:
    counts = versions[name]
    ratio = counts.instructions / versions[_TRITON].instructions
    return {
        "Kernel": f"`{entry}`" if name == _OURS else "",
        "Compiler": name,
        "Instructions": counts.instructions,
        "Ratio": f"{ratio:.2f}" if name == _OURS else "",
        "Registers": counts.registers,
        "Spills": counts.spill_bytes,
        "Loads": format_widths(counts.loads),
        "Stores": format_widths(counts.stores),
        "Guarded": counts.guarded_accesses,
        "Branches": counts.branches,
        "Barriers": counts.barriers,
    }
