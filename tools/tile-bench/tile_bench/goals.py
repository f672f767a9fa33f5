"""Verdicts on our machine code beside Triton's."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import geometric_mean

from .cases import Case
from .isa import Counts
from .report import Report, judge

MEAN_RATIO = 0.80
WORST_RATIO = 1.0


@dataclass(frozen=True)
class Comparison:
    case: Case
    ours: Counts
    triton: Counts
    spill_bytes: int  # of all our kernels for the entry

    @property
    def ratio(self) -> float:
        return self.ours.instructions / self.triton.instructions


@dataclass(frozen=True)
class _Limits:
    ratio: float
    counted: str  # a field of `Counts`
    most: int


_LIMITS = {"gelu": _Limits(0.6, "branches", 0), "rmsnorm": _Limits(0.9, "barriers", 1)}

Goals = Callable[[Report, Sequence[Comparison]], None]


def judge_together(report: Report, comparisons: Sequence[Comparison]) -> None:
    ratios = [c.ratio for c in comparisons]
    mean, worst = geometric_mean(ratios), max(ratios)
    report.add_text(
        f"Over {', '.join(f'`{c.case.entry}`' for c in comparisons)}, the ratio's "
        f"geometric mean is **{mean:.3f}** (goal: at most {MEAN_RATIO:.2f}, "
        f"{judge(mean <= MEAN_RATIO)}) and its maximum {worst:.3f} "
        f"(goal: at most {WORST_RATIO:.2f}, {judge(worst <= WORST_RATIO)})."
    )


def judge_each(report: Report, comparisons: Sequence[Comparison]) -> None:
    rows = []
    for c in comparisons:
        limits = _LIMITS[c.case.example]
        count = getattr(c.ours, limits.counted)
        rows.append(
            (
                f"`{c.case.entry}`",
                f"{c.ratio:.3f}",
                f"at most {limits.ratio}, {judge(c.ratio <= limits.ratio)}",
                f"{limits.counted}: {count}",
                f"at most {limits.most}, {judge(count <= limits.most)}",
            )
        )
    report.add_table(["Kernel", "Ratio", "Goal", "Control", "Goal"], rows)


def judge_full_tiles(report: Report, comparisons: Sequence[Comparison]) -> None:
    mean = geometric_mean(c.ratio for c in comparisons)
    spills = sum(c.spill_bytes for c in comparisons)
    report.add_text(
        f"On the path of full tiles in {', '.join(f'`{c.case.kernel}`' for c in comparisons)}, the "
        f"ratio's geometric mean is **{mean:.3f}** (goal: under 1, {judge(mean < 1)}). All kernels "
        f"of those entries spill {spills} bytes (goal: none, {judge(not spills)})."
    )
