"""Goals on what kernels do to memory, which the emulator counts."""

import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from .cases import Case, Sizes, describe
from .report import Report, judge
from .toolchain import Toolchain
from .trials import Trial


@dataclass(frozen=True)
class _Limit:
    figure: str
    compute: Callable[[dict[str, int]], float]  # from the statistics of `tile-run`
    most: float


_WIDE = _Limit("Accesses per 16 bytes", lambda s: 16 * s["global_accesses"] / s["global_bytes"], 1)

_GOALS: dict[str, tuple[Sizes, list[_Limit]]] = {
    "layernorm": ({"rows": 1}, [_Limit("Barriers", lambda s: s["barriers"], 2)]),
    "softmax": ({"rows": 8, "width": 1000}, [_WIDE]),
    "transpose": (
        {"rows": 1000, "columns": 1000},
        [
            _WIDE,
            _Limit("Sectors per ideal sector", lambda s: s["sectors"] / s["ideal_sectors"], 1.05),
            _Limit("Bank conflicts", lambda s: s["bank_conflicts"], 0),
        ],
    ),
}


def add_traffic(report: Report, tools: Toolchain, cases: Sequence[Case]) -> None:
    rows = []
    for case in (case for case in cases if case.entry in _GOALS):
        sizes, limits = _GOALS[case.entry]
        trial = Trial(case, sizes)
        with tempfile.TemporaryDirectory() as scratch:
            stats = trial.emulate(tools, trial.make_inputs(), Path(scratch))[1]
        for limit in limits:
            value = limit.compute(stats)
            goal = f"at most {limit.most}, {judge(value <= limit.most)}"
            rows.append((f"`{case.entry}`", describe(sizes), limit.figure, f"{value:.3g}", goal))
    if rows:
        report.add_table(["Emulated", "Size", "Figure", "Value", "Goal"], rows)
