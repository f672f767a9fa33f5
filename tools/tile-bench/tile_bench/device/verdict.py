"""Device times as tables, judged against the goals."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ..cases import Regime, describe
from ..chart import Chart
from ..report import Report, judge
from .isolation import Failure
from .workloads import Contender, Timing, Workload

COPY_FRACTION_GOAL = 0.9
RAGGED_SPEEDUP_GOAL = 1.2
CUBLAS_FRACTION_GOAL = 0.9

_TRITONS = (Contender.TRITON, Contender.TRITON_WORKAROUND)
_PEERS = (*_TRITONS, Contender.EAGER, Contender.COMPILED)
_UNDECIDED = "undecided"


@dataclass
class Row:
    workload: Workload
    right: bool = True  # whether the entry passed all of its checks
    # A contender that has no entry for the operation is absent.
    outcomes: dict[Contender, Timing | Failure] = field(default_factory=dict)

    @property
    def timings(self) -> dict[Contender, Timing]:
        return {who: t for who, t in self.outcomes.items() if isinstance(t, Timing)}

    def has_failure(self, *contenders: Contender) -> bool:
        return any(isinstance(self.outcomes.get(who), Failure) for who in contenders)


def decide(row: Row) -> str:
    """A goal is never met for want of a peer."""
    timings = row.timings
    ours, copy = timings.get(Contender.OURS), timings.get(Contender.COPY)
    if not row.right or not ours:
        return "**failed**"
    # Each condition is true, false or unknown.
    near_copy = copy.seconds / ours.seconds >= COPY_FRACTION_GOAL if copy else None

    def beats(rivals: Sequence[Contender], factor: float) -> bool | None:
        timed = [timings[who] for who in rivals if who in timings]
        for rival in timed:
            if ours.seconds * factor > rival.seconds + max(ours.noise, rival.noise):
                return False
        return None if not timed or row.has_failure(*rivals) else True

    conditions: tuple[bool | None, ...]
    if row.workload.regime is Regime.ALIGNED:
        conditions, decisive = (beats(_PEERS, 1), near_copy), False
    elif row.workload.regime is Regime.COMPUTE:
        conditions, decisive = (beats(_PEERS, 1),), False
    elif row.workload.case.multiply_adds:
        if row.workload.regime is Regime.RAGGED_PRODUCT:
            return "none"
        conditions, decisive = (beats(_TRITONS, 1),), False
        if row.workload.case.operation == "matmul":
            conditions += (beats((Contender.EAGER,), CUBLAS_FRACTION_GOAL),)
    else:
        conditions, decisive = (beats(_TRITONS, RAGGED_SPEEDUP_GOAL), near_copy), True
    if decisive in conditions:
        return judge(decisive)
    return _UNDECIDED if None in conditions else judge(not decisive)


def add_times(report: Report, rows: Sequence[Row]) -> None:
    products = [row for row in rows if row.workload.case.multiply_adds]
    large = [row for row in rows if row.workload.regime is not Regime.SMALL and row not in products]
    small = [row for row in rows if row.workload.regime is Regime.SMALL]
    names = [who.value for who in Contender]
    report.add_text(
        "Microseconds on large data. The goals, set for an H100: on aligned sizes, no slower than "
        f"any peer and at least {COPY_FRACTION_GOAL:.0%} of the copy's bandwidth; on ragged sizes, "
        f"{RAGGED_SPEEDUP_GOAL} times as fast as Triton, or that bandwidth; where arithmetic or "
        "atomics set the pace, no slower than any peer."
    )
    report.add_table(
        ["Kernel", "Size", *names, "Our GB/s", "Of copy", "Goal"],
        ([*_time_cells(row), *_bandwidth_cells(row), decide(row)] for row in large),
    )
    if products:
        _add_products(report, products)
    report.add_text("Microseconds per call from Python on small data, back to back.")
    report.add_table(["Kernel", "Size", *names], map(_time_cells, small))
    report.add_table(
        ["Fastest configuration", *(who.value for who in _TRITONS)],
        (
            [row.workload]
            + [row.timings[who].configuration if who in row.timings else "" for who in _TRITONS]
            for row in large + products
        ),
    )
    bandwidths = {
        str(row.workload): {who.value: _gigabytes_per_second(row, who) for who in row.timings}
        for row in large
        if row.right and row.timings
    }
    if bandwidths:
        report.chart = Chart("Gigabytes per second (more is better)", bandwidths)


def _add_products(report: Report, rows: Sequence[Row]) -> None:
    contenders = (Contender.OURS, Contender.TRITON, Contender.EAGER)

    def cell(row: Row, who: Contender) -> str:
        if timing := row.timings.get(who):
            rate = row.workload.case.flops(row.workload.sizes) / timing.seconds / 1e12
            return f"{rate:.0f} ± {rate * timing.noise / timing.seconds:.0f}"
        return "failed" if row.has_failure(who) else ""

    report.add_text(
        "TFLOP/s of matrix products. PyTorch calls cuBLAS, or its fused attention. The goals, set "
        "for an H100 and aligned sizes: no slower than Triton, and in `matmul` at least "
        f"{CUBLAS_FRACTION_GOAL:.0%} of cuBLAS."
    )
    report.add_table(
        ["Kernel", "Size", *(who.value for who in contenders), "Goal"],
        (
            [
                row.workload,
                describe(row.workload.sizes),
                *(cell(row, who) for who in contenders),
                decide(row),
            ]
            for row in rows
        ),
    )


def add_dry_run(report: Report, rows: Sequence[Row]) -> None:
    def cell(row: Row, who: Contender) -> str:
        return "failed" if row.has_failure(who) else "ran" if who in row.outcomes else ""

    report.add_table(
        ["Workload", *(who.value for who in Contender)],
        ([row.workload, *(cell(row, who) for who in Contender)] for row in rows),
    )


def _time_cells(row: Row) -> list[str]:
    def cell(outcome: Timing | Failure | None) -> str:
        if isinstance(outcome, Timing):
            return f"{outcome.seconds * 1e6:.1f} ± {outcome.noise * 1e6:.1f}"
        return "failed" if outcome else ""

    times = (cell(row.outcomes.get(who)) for who in Contender)
    return [str(row.workload), describe(row.workload.sizes), *times]


def _gigabytes_per_second(row: Row, who: Contender) -> float:
    return row.workload.case.traffic(row.workload.sizes) / row.timings[who].seconds / 1e9


def _bandwidth_cells(row: Row) -> list[str]:
    rates = {who: _gigabytes_per_second(row, who) for who in row.timings}
    ours, copy = rates.get(Contender.OURS), rates.get(Contender.COPY)
    return [f"{ours:.0f}" if ours else "", f"{ours / copy:.1%}" if ours and copy else ""]
