"""What is measured. A new kernel is a row of CASES, and its operation in each of the peers."""

import math
from dataclasses import dataclass
from enum import Enum

ELEMENT_BYTES = {"bf16": 2, "f16": 2, "f32": 4}

# Ten times the L2 cache of an H100.
LARGE_BYTES = 512 << 20

# The values of a case's dynamic extents, by name.
Sizes = dict[str, int]


@dataclass(frozen=True)
class Memref:
    dtype: str
    shape: tuple[int | str, ...]  # a string names a dynamic extent
    read: bool = True
    written: bool = False

    def extents(self, sizes: Sizes) -> tuple[int, ...]:
        return tuple(sizes[e] if isinstance(e, str) else e for e in self.shape)

    def dynamic_extents(self, sizes: Sizes) -> list[int]:
        return [sizes[e] for e in self.shape if isinstance(e, str)]

    def size_in_bytes(self, sizes: Sizes) -> int:
        return math.prod(self.extents(sizes)) * ELEMENT_BYTES[self.dtype]


class Regime(Enum):
    ALIGNED = "aligned"
    RAGGED = "ragged"
    SMALL = "small"


@dataclass(frozen=True)
class Case:
    entry: str
    example: str  # the file in examples/, without its suffix
    operation: str  # the peers' name for it
    parameters: tuple[Memref | float, ...]  # a float is the value of an f32
    checked: tuple[Sizes, ...]  # the last is the typical one, from which peers specialise
    timed: dict[Regime, Sizes]
    in_place: tuple[int, int] | None = None  # two parameters that may be one buffer
    in_goal: bool = True  # whether the goal for instruction counts covers it

    @property
    def typical(self) -> Sizes:
        return self.checked[-1]

    @property
    def memrefs(self) -> dict[int, Memref]:
        return {i: p for i, p in enumerate(self.parameters) if isinstance(p, Memref)}

    def traffic(self, sizes: Sizes) -> int:
        """The fewest bytes that any implementation moves."""
        return sum((m.read + m.written) * m.size_in_bytes(sizes) for m in self.memrefs.values())


def describe(sizes: Sizes) -> str:
    return ", ".join(f"{name}={value}" for name, value in sizes.items())


def _rmsnorm(dtype: str, width: int, regime: Regime) -> Case:
    rows = ("rows", width)
    return Case(
        entry=f"rmsnorm_{dtype}_{width}",
        example="rmsnorm",
        operation="rmsnorm",
        parameters=(
            Memref(dtype, rows),
            Memref(dtype, (width,)),
            Memref(dtype, rows, read=False, written=True),
            1e-6,
        ),
        checked=({"rows": 0}, {"rows": 1}, {"rows": 19}),
        timed={
            regime: {"rows": LARGE_BYTES // (width * ELEMENT_BYTES[dtype])},
            Regime.SMALL: {"rows": 8},
        },
        in_place=(0, 2),
    )


CASES = (
    Case(
        entry="gelu_rows",
        example="gelu",
        operation="gelu_rows",
        parameters=(Memref("bf16", ("rows", 1024), written=True),),
        checked=({"rows": 0}, {"rows": 1}, {"rows": 19}),
        timed={Regime.ALIGNED: {"rows": LARGE_BYTES // 2048}, Regime.SMALL: {"rows": 8}},
    ),
    Case(
        entry="gelu",
        example="gelu",
        operation="gelu",
        parameters=(Memref("bf16", ("n",), written=True),),
        checked=({"n": 0}, {"n": 1}, {"n": 1023}, {"n": 4096}, {"n": 100003}),
        timed={
            Regime.ALIGNED: {"n": LARGE_BYTES // 2},
            Regime.RAGGED: {"n": LARGE_BYTES // 2 + 3},
            Regime.SMALL: {"n": 8192},
        },
        in_goal=False,
    ),
    _rmsnorm("f16", 1009, Regime.RAGGED),
    _rmsnorm("f16", 1024, Regime.ALIGNED),
    _rmsnorm("f32", 1009, Regime.RAGGED),
    _rmsnorm("f32", 1024, Regime.ALIGNED),
    Case(
        entry="load_fma_store",
        example="load_fma_store",
        operation="fma",
        parameters=(
            *[Memref("f32", ("rows", 16384))] * 3,
            Memref("f32", ("rows", 16384), read=False, written=True),
        ),
        checked=({"rows": 0}, {"rows": 3}),
        timed={Regime.ALIGNED: {"rows": LARGE_BYTES // 65536}},
        in_place=(0, 3),
        in_goal=False,
    ),
)
