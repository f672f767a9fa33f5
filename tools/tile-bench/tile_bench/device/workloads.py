"""Who is timed on what, and what comes of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

from ..cases import Case, Regime, Sizes


class Contender(Enum):
    """In the order in which they run: the slowest to compile comes last."""

    OURS = "mlir-tile"
    COPY = "Copy"
    TRITON = "Triton"
    TRITON_WORKAROUND = "Triton, n // 8 * 8"
    EAGER = "PyTorch"
    COMPILED = "torch.compile"


@dataclass(frozen=True)
class Workload:
    case: Case
    regime: Regime

    @property
    def sizes(self) -> Sizes:
        return self.case.timed[self.regime]

    def __str__(self) -> str:
        return f"{self.case.entry}, {self.regime.value}"


@dataclass(frozen=True)
class Timing:
    seconds: float
    noise: float = 0.0  # how far apart the medians of two rounds were
    configuration: str = ""  # the fastest, where the contender was tuned


def workloads_of(cases: Sequence[Case]) -> list[Workload]:
    return [Workload(case, regime) for case in cases for regime in case.timed]
