"""How long a compile takes beside Triton's, and how that grows with the kernel."""

import tempfile
import timeit
from collections.abc import Callable, Sequence
from pathlib import Path

from .cases import Case
from .chart import Chart
from .errors import Unavailable, require_module
from .report import Report, judge
from .targets import TARGETS
from .toolchain import Toolchain, describe_processor, peak_memory, run

RATIO_GOAL = 0.5
MEGABYTES_GOAL = 300

# The stages and the tile size of a generated kernel. The others are ten times the first.
GROWTH = {
    "4 stages, 1024 elements": (4, 1024),
    "Ten times the stages": (40, 1024),
    "Ten times the elements": (4, 10240),
}


def generate_kernel(stages: int, elements: int) -> str:
    """Each stage loads a row, mixes it into a running tile, reduces that, and stores a row."""
    tile, memref = f"tensor<{elements}xf32>", f"memref<?x{stages}x{elements}xf32>"
    body = "".join(
        f"""
    %row{i} = arith.constant {i} : index
    %x{i} = tile.load %in[%id, %row{i}, %c0] : {memref} -> {tile}
    %mixed{i} = arith.addf %x{i}, %state{i} : {tile}
    %sum{i} = tile.reduce add %mixed{i} axis 0 : {tile} -> f32
    %sums{i} = tile.broadcast %sum{i} : f32 -> {tile}
    %state{i + 1} = arith.mulf %mixed{i}, %sums{i} : {tile}
    tile.store %state{i + 1}, %out[%id, %row{i}, %c0] : {tile}, {memref}"""
        for i in range(stages)
    )
    return f"""func.func @generated(%in: {memref}, %out: {memref}) {{
  %c0 = arith.constant 0 : index
  %programs = memref.dim %in, %c0 : {memref}
  tile.launch (%id) in (%programs) threads(256) {{
    %state0 = arith.constant dense<1.0> : {tile}{body}
  }}
  return
}}
"""


def measure(tools: Toolchain, cases: Sequence[Case], repeat: int) -> Report:
    require_module("triton")
    from .peers import triton_compiler

    times, megabytes = {}, {}
    for case in cases:
        if compile_afresh := triton_compiler.prepare(case, TARGETS[tools.chip]):
            ours, megabytes[case.entry] = measure_ours(
                tools, tools.source(case), case.entry, repeat
            )
            times[case.entry] = (ours, measure_triton(compile_afresh, repeat))
    if not times:
        raise Unavailable("Triton has none of these operations, or the matrix part times them")

    report = Report()
    report.add_text(
        f"For {tools.chip}, the fastest of {repeat} compiles after one to warm up: "
        f"{tools.describe()} and {triton_compiler.describe()} on {describe_processor()}."
    )
    report.add_table(
        ["Kernel", "mlir-tile, ms", "Triton, ms", "Ratio", "`tile-compile` peak, MB"],
        (
            (f"`{name}`", f"{ours:.1f}", f"{theirs:.1f}", f"{ours / theirs:.2f}", megabytes[name])
            for name, (ours, theirs) in times.items()
        ),
    )
    worst, peak = max(ours / theirs for ours, theirs in times.values()), max(megabytes.values())
    report.add_text(
        f"The highest ratio is **{worst:.3f}** (goal: at most {RATIO_GOAL}, "
        f"{judge(worst <= RATIO_GOAL)}) and the highest peak {peak} MB "
        f"(goal: under {MEGABYTES_GOAL}, {judge(peak < MEGABYTES_GOAL)})."
    )
    _add_growth(report, tools, repeat)
    report.chart = Chart(
        "Compile time in milliseconds (less is better)",
        {name: {"mlir-tile": ours, "Triton": theirs} for name, (ours, theirs) in times.items()},
    )
    return report


def measure_triton(compile_afresh: Callable[[], str], repeat: int) -> float:
    """In milliseconds."""
    return 1e3 * min(timeit.repeat(compile_afresh, number=1, repeat=1 + repeat)[1:])


def measure_ours(tools: Toolchain, source: Path, entry: str, repeat: int) -> tuple[float, int]:
    """Returns the milliseconds of a compile in process, and the megabytes of `tile-compile`."""
    timer = tools.program("time-compile", "libexec")
    options = (f"--target={tools.chip}", f"--entry={entry}", f"--repeat={1 + repeat}")
    seconds = [float(line) for line in run(timer, source, *options).split()]
    with tempfile.TemporaryDirectory() as scratch:
        emit = TARGETS[tools.chip].isa.emit
        command = tools.compile_command(source, emit, Path(scratch, "assembly"))
        return 1e3 * min(seconds[1:]), round(peak_memory(*command, f"--entry={entry}") / 1e6)


def _add_growth(report: Report, tools: Toolchain, repeat: int) -> None:
    results = {}
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch, "generated.mlir")
        for name, size in GROWTH.items():
            source.write_text(generate_kernel(*size))
            results[name] = measure_ours(tools, source, "generated", repeat)
    base, _ = next(iter(results.values()))
    report.add_table(
        ["Generated kernel", "mlir-tile, ms", "Growth", "`tile-compile` peak, MB"],
        ((name, f"{ms:.1f}", f"{ms / base:.1f}", peak) for name, (ms, peak) in results.items()),
    )
