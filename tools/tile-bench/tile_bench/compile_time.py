"""How long a compile takes beside Triton's, and how that grows with the kernel."""

import tempfile
import timeit
from collections.abc import Callable, Sequence
from pathlib import Path

from .cases import Case
from .chart import Chart
from .errors import Unavailable, require_module
from .generated import generate_stages
from .report import Report, judge
from .targets import TARGETS
from .toolchain import Toolchain, describe_processor, measure_usage, run

RATIO_GOAL = 0.5
MEGABYTES_GOAL = 300

# The stages and the tile size of a generated kernel. The others are ten times the first.
GROWTH = {
    "4 stages, 1024 elements": (4, 1024),
    "Ten times the stages": (40, 1024),
    "Ten times the elements": (4, 10240),
}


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
        peak = measure_usage(*command, f"--entry={entry}").peak
    return 1e3 * min(seconds[1:]), round(peak / 1e6)


def _add_growth(report: Report, tools: Toolchain, repeat: int) -> None:
    results = {}
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch, "generated.mlir")
        for name, size in GROWTH.items():
            source.write_text(generate_stages(*size))
            results[name] = measure_ours(tools, source, "generated", repeat)
    base, _ = next(iter(results.values()))
    report.add_table(
        ["Generated kernel", "mlir-tile, ms", "Growth", "`tile-compile` peak, MB"],
        ((name, f"{ms:.1f}", f"{ms / base:.1f}", peak) for name, (ms, peak) in results.items()),
    )
