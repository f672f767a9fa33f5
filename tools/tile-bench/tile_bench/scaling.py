"""How the cost of a compile grows with the program."""

import statistics
import tempfile
from collections.abc import Sequence
from pathlib import Path

from .generated import SHAPES, Shape
from .report import Report, judge
from .toolchain import Toolchain, Usage, describe_processor, measure_usage

GROWTH_GOAL = 15

# One chip of each family, and a factor on the sizes that evens out their compile times.
CHIPS = {"sm_90": 2, "gfx942": 2, "vulkan": 4, "apple": 4, "ipu2": 1}

# Below these seconds and bytes, a difference is noise.
_RESOLUTION = Usage(0.001, 4096)


def measure(build: Path, chips: Sequence[str], shapes: Sequence[Shape] = SHAPES) -> Report:
    rows, growths = [], []
    for chip in chips:
        tools = Toolchain(build, chip)
        start = _compile(tools, SHAPES[0].generate(1), repeat=9)
        for shape in shapes:
            size = shape.size * CHIPS.get(chip, 2)
            small = _subtract(_compile(tools, shape.generate(size), repeat=3), start)
            large = _subtract(_compile(tools, shape.generate(10 * size), repeat=1), start)
            time, memory = large.seconds / small.seconds, large.peak / small.peak
            growths.append((time, memory))
            cells = (
                f"{large.seconds:.2f}",
                _format_growth(time),
                f"{large.peak / 1e6:.0f}",
                _format_growth(memory),
            )
            rows.append((chip, shape.name, 10 * size, *cells))

    report = Report()
    report.add_text(f"{tools.describe()} on {describe_processor()}.")
    header = ["Chip", "What repeats", "Times", "CPU, s", "Growth", "Peak, MB", "Growth"]
    report.add_table(header, rows)
    for what, figures in zip(("Time", "Memory"), zip(*growths, strict=True), strict=True):
        worst = max(figures)
        report.add_text(
            f"{what} grows {statistics.geometric_mean(figures):.1f} times in the geometric mean, "
            f"and at worst **{worst:.1f}** times (goal: at most {GROWTH_GOAL}, "
            f"{judge(worst <= GROWTH_GOAL)})."
        )
    return report


def _compile(tools: Toolchain, program: str, repeat: int) -> Usage:
    """Returns the medians."""
    with tempfile.TemporaryDirectory() as scratch:
        source, output = Path(scratch, "generated.mlir"), Path(scratch, "assembly")
        source.write_text(program)
        command = (tools.program("tile-compile"), source, f"--target={tools.chip}", "-o", output)
        runs = [measure_usage(*command) for _ in range(repeat)]
    return Usage(*map(statistics.median, zip(*runs, strict=True)))


def _subtract(usage: Usage, start: Usage) -> Usage:
    return Usage(
        max(usage.seconds - start.seconds, _RESOLUTION.seconds),
        max(usage.peak - start.peak, _RESOLUTION.peak),
    )


def _format_growth(growth: float) -> str:
    return f"{growth:.1f}" if growth <= GROWTH_GOAL else f"**{growth:.1f}**"
