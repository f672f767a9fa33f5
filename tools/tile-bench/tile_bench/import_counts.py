"""What we make of Triton's own kernels, beside what Triton does."""

import re
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from .cases import Case
from .code_counts import count_full_tiles, count_ours
from .errors import require_module
from .isa import Counts, format_widths
from .report import Report, judge
from .targets import TARGETS
from .toolchain import Toolchain, run

_EXAMPLES = ("gelu", "rmsnorm")


def _count_imported(tools: Toolchain, case: Case, ttir: str) -> tuple[Counts, Counts]:
    """The fast kernel without its edge path, and whole."""
    with tempfile.TemporaryDirectory() as scratch:
        source, converted = Path(scratch, "kernel.ttir"), Path(scratch, "kernel.mlir")
        source.write_text(ttir)
        run(tools.program("tile-opt"), source, "--convert-triton-to-tile", "-o", converted)
        (name,) = re.findall(r"func\.func @(\w+)", converted.read_text())
        imported = replace(case, entry=name)
        whole = count_ours(tools, imported, source=converted)[name]
        return count_full_tiles(tools, imported, converted) or whole, whole


def measure(tools: Toolchain, cases: Sequence[Case]) -> Report:
    require_module("triton")
    from .peers import triton_compiler

    target, rows = TARGETS[tools.chip], []
    for case in cases:
        if case.example not in _EXAMPLES:
            continue
        emit_ir = triton_compiler.prepare(case, target, to_ir=True)
        emit_assembly = triton_compiler.prepare(case, target)
        assert emit_ir and emit_assembly
        fast, whole = _count_imported(tools, case, emit_ir())
        (triton,) = target.isa.count(emit_assembly()).values()
        ratio = fast.instructions / triton.instructions
        rows.append(
            (
                f"`{case.entry}`",
                fast.instructions,
                whole.instructions if whole is not fast else "",
                triton.instructions,
                f"{ratio:.2f}",
                f"at most 1, {judge(ratio <= 1)}",
                format_widths(fast.loads),
                format_widths(triton.loads),
            )
        )

    report = Report()
    report.add_text(
        f"Static counts for {tools.chip}: {tools.describe()} and {triton_compiler.describe()}, on "
        f"the same Triton IR and threads, both assembled by {target.isa.describe()}."
    )
    columns = ["Triton's form of", "Imported", "With its edge path", "Triton", "Ratio", "Goal"]
    report.add_table([*columns, "Our loads", "Triton's loads"], rows)
    return report
