"""The kernels for the matrix units beside Triton's: machine code, compile time and banks."""

import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from .cases import Case, Regime, Sizes, describe
from .code_counts import count_ours
from .compile_time import measure_ours, measure_triton
from .errors import BenchError, Unavailable, require_module
from .isa import Counts
from .report import Report, judge
from .targets import TARGETS
from .toolchain import Toolchain
from .trials import Trial


@dataclass(frozen=True)
class _Emulated:
    """Two sizes of full tiles. `longer` has `programs` times the programs, and more trips of the
    main loop in them."""

    shorter: Sizes
    longer: Sizes
    programs: int


_EMULATED = {
    "matmul": _Emulated({"m": 128, "n": 256, "k": 128}, {"m": 128, "n": 256, "k": 384}, 1),
    "attention": _Emulated({"heads": 1, "length": 128}, {"heads": 1, "length": 256}, 2),
}

# Not a multiple of 16, the only fact about a size that Triton learns.
_RAGGED = 1000


def measure(tools: Toolchain, cases: Sequence[Case], repeat: int) -> Report:
    if not cases:
        raise Unavailable("none of these kernels is a matrix product")
    require_module("triton")
    from .peers import triton_compiler

    target = TARGETS[tools.chip]
    rows, verdicts = [], []
    for case in cases:
        kernels = count_ours(tools, case)
        fast = kernels[case.kernel]
        ours, _ = measure_ours(tools, tools.source(case), case.entry, repeat)
        rows.append([f"`{case.entry}`", "mlir-tile", *_format(fast), f"{ours:.0f}"])
        if general := kernels.get(f"{case.kernel}__general"):
            rows.append(["", "mlir-tile, general", *_format(general), ""])
        theirs = list(_measure_triton(tools.chip, case, repeat))
        rows += [["", name, *_format(counts), f"{ms:.0f}"] for name, counts, ms in theirs]

        goals = list(_judge_code(fast, target.matrix_goal))
        conflicts = _count_loop_conflicts(tools, case)
        goals.append(("Bank conflicts in the main loop", conflicts, "none", not conflicts))
        if theirs:
            ratio = ours / theirs[0][2]
            figure = "Compile time over that of Triton with pointers"
            goals.append((figure, f"{ratio:.2f}", "at most 1", ratio <= 1))
        if case.operation == "matmul":
            sizes = {"m": 8, "n": _RAGGED, "k": _RAGGED}
            is_fast = _runs_fast_version(tools, case, sizes)
            version = "fast" if is_fast else "general"
            goals.append((f"Version for {describe(sizes)}", version, "fast", is_fast))
        verdicts += [
            (f"`{case.entry}`" * (number == 0), figure, value, f"{goal}, {judge(met)}")
            for number, (figure, value, goal, met) in enumerate(goals)
        ]

    report = Report()
    report.add_text(
        f"Matrix products for {tools.chip}: {tools.describe()} and {triton_compiler.describe()}, "
        f"both assembled by {target.isa.describe()}. Times are the fastest of {repeat} compiles."
    )
    columns = ["Instructions", "Registers", "Spills", "Products", "Copies", "Barriers"]
    report.add_table(["Kernel", "Compiler", *columns, "Compile, ms"], rows)
    report.add_table(["Fast version", "Figure", "Value", "Goal"], verdicts)
    return report


def _measure_triton(chip: str, case: Case, repeat: int) -> Iterator[tuple[str, Counts, float]]:
    from .peers import triton_compiler, triton_operations

    target, aligned = TARGETS[chip], case.timed[Regime.PRODUCT]
    forms = [(f"Triton, {max(aligned.values())}", triton_operations.OPERATIONS, aligned)]
    if case.operation == "matmul":
        ragged = dict.fromkeys(aligned, _RAGGED)
        forms.append((f"Triton, {_RAGGED}", triton_operations.OPERATIONS, ragged))
    if "UTMALDG" in target.matrix_goal:
        forms.append(("Triton, descriptors", triton_operations.DESCRIBED, aligned))
    for name, operations, sizes in forms:
        if compile_afresh := triton_compiler.prepare(case, target, operations, sizes):
            (counts,) = target.isa.count(compile_afresh()).values()
            yield name, counts, measure_triton(compile_afresh, repeat)


def _format(counts: Counts) -> list[object]:
    def list_opcodes(opcodes: Counter[str]) -> str:
        return " + ".join(f"{n} `{opcode}`" for opcode, n in sorted(opcodes.items())) or "0"

    return [
        counts.instructions,
        counts.registers,
        counts.spill_bytes,
        list_opcodes(counts.matrix_products) + ", serialised" * counts.serialised,
        list_opcodes(counts.copies_to_shared),
        counts.barriers,
    ]


def _judge_code(counts: Counts, wanted: Sequence[str]) -> Iterator[tuple[str, object, str, bool]]:
    """Yields figures, each with its value, its goal and whether that is met."""
    opcodes = counts.matrix_products + counts.copies_to_shared
    for stem in wanted:
        found = sum(n for opcode, n in opcodes.items() if opcode.startswith(stem))
        yield f"`{stem}`", found, "some", found > 0
    yield "Bytes spilled or on the stack", counts.local_bytes, "none", not counts.local_bytes
    if "HGMMA" in wanted:
        yield "Warnings of serialised wgmma", int(counts.serialised), "none", not counts.serialised


def _emulate(tools: Toolchain, case: Case, sizes: Sizes, *options: str) -> dict[str, int]:
    trial = Trial(case, sizes)
    with tempfile.TemporaryDirectory() as scratch:
        return trial.emulate(tools, trial.make_inputs(), Path(scratch), *options)[1]


def _count_loop_conflicts(tools: Toolchain, case: Case) -> int:
    emulated = _EMULATED[case.operation]
    shorter, longer = (
        _emulate(tools, case, sizes)["bank_conflicts"]
        for sizes in (emulated.shorter, emulated.longer)
    )
    return longer - emulated.programs * shorter


def _runs_fast_version(tools: Toolchain, case: Case, sizes: Sizes) -> bool:
    try:
        _emulate(tools, case, sizes, "--pipeline-options=versions=fast")
    except BenchError as error:
        if "need the general version" not in str(error):
            raise
        return False
    return True
