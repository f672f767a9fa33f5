"""What is measured. A new kernel is a row of CASES, and its operation in each of the peers."""

import math
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

ELEMENT_BYTES = {"bf16": 2, "f16": 2, "f32": 4, "i32": 4}

# Ten times the L2 cache of an H100.
LARGE_BYTES = 512 << 20

# The values of a case's dynamic extents, by name.
Sizes = dict[str, int]


class Values(Enum):
    """What an input holds."""

    NORMAL = auto()
    POSITIVE = auto()
    BINS = auto()  # integers below the size named "bins"
    DOMINANT = auto()  # a square matrix whose diagonal needs no pivoting


@dataclass(frozen=True)
class Memref:
    dtype: str
    shape: tuple[int | str, ...]  # a string names a dynamic extent
    read: bool = True
    written: bool = False
    values: Values = Values.NORMAL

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
    COMPUTE = "compute-bound"
    PRODUCT = "matrix-bound"
    LARGE_PRODUCT = "matrix-bound and large"
    RAGGED_PRODUCT = "matrix-bound and ragged"


class Goal(Enum):
    """Which instructions a goal compares with Triton's."""

    WHOLE_KERNEL = auto()
    FULL_TILES = auto()


@dataclass(frozen=True)
class Case:
    entry: str
    example: str  # the file in examples/, without its suffix
    operation: str  # the peers' name for it
    parameters: tuple[Memref | float, ...]  # a float is the value of an f32
    checked: tuple[Sizes, ...]  # the last is the typical one, from which peers specialise
    timed: dict[Regime, Sizes]
    in_place: tuple[int, int] | None = None  # two parameters that may be one buffer
    goal: Goal | None = Goal.WHOLE_KERNEL
    launch: int = 0  # which of the entry's launches is counted
    # Absolute. Sums of f32 terms near 1 cancel to the default, as 1 + erf(x) does for negative x.
    tolerance: float = 2e-6
    # Of a case for the matrix units: the extents whose product counts its multiply-adds.
    multiply_adds: tuple[int | str, ...] = ()

    @property
    def kernel(self) -> str:
        return f"{self.entry}__{self.launch}" if self.launch else self.entry

    @property
    def typical(self) -> Sizes:
        return self.checked[-1]

    @property
    def memrefs(self) -> dict[int, Memref]:
        return {i: p for i, p in enumerate(self.parameters) if isinstance(p, Memref)}

    def traffic(self, sizes: Sizes) -> int:
        """The fewest bytes that any implementation moves."""
        return sum((m.read + m.written) * m.size_in_bytes(sizes) for m in self.memrefs.values())

    def flops(self, sizes: Sizes) -> int:
        return 2 * math.prod(sizes[e] if isinstance(e, str) else e for e in self.multiply_adds)


def describe(sizes: Sizes) -> str:
    return ", ".join(f"{name}={value}" for name, value in sizes.items())


def _output(dtype: str, shape: tuple[int | str, ...]) -> Memref:
    return Memref(dtype, shape, read=False, written=True)


def _rmsnorm(dtype: str, width: int, regime: Regime) -> Case:
    rows = ("rows", width)
    return Case(
        entry=f"rmsnorm_{dtype}_{width}",
        example="rmsnorm",
        operation="rmsnorm",
        parameters=(
            Memref(dtype, rows),
            Memref(dtype, (width,)),
            _output(dtype, rows),
            1e-6,
        ),
        checked=({"rows": 0}, {"rows": 1}, {"rows": 19}),
        timed={
            regime: {"rows": LARGE_BYTES // (width * ELEMENT_BYTES[dtype])},
            Regime.SMALL: {"rows": 8},
        },
        in_place=(0, 2),
    )


def _example(name: str, *parameters: Memref | float, **fields: Any) -> Case:
    """An entry that has the name of its file and of the peers' operation."""
    timed = fields.pop("timed", {})
    fields.setdefault("goal", Goal.FULL_TILES if timed else None)
    return Case(name, name, name, parameters, timed=timed, **fields)


def _along_rows(name: str, tolerance: float) -> Case:
    return _example(
        name,
        Memref("f32", ("rows", "width")),
        _output("f32", ("rows", "width")),
        checked=({"rows": 2, "width": 2501}, {"rows": 5, "width": 1024}),
        timed={
            regime: {"rows": LARGE_BYTES // (4 * width), "width": width}
            for regime, width in ((Regime.ALIGNED, 1024), (Regime.RAGGED, 1000))
        },
        in_place=(0, 1),
        tolerance=tolerance,
    )


def _attention(entry: str, features: int) -> Case:
    shape = ("heads", "length", features)
    return Case(
        entry=entry,
        example="attention",
        operation="attention",
        parameters=(*[Memref("f16", shape)] * 3, _output("f16", shape), features**-0.5),
        checked=({"heads": 2, "length": 37}, {"heads": 1, "length": 144}),
        timed={Regime.PRODUCT: {"heads": 32, "length": 4096}},
        goal=None,
        tolerance=4e-3,
        # Two products, of which causality leaves half.
        multiply_adds=("heads", "length", "length", features),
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
        goal=None,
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
            _output("f32", ("rows", 16384)),
        ),
        checked=({"rows": 0}, {"rows": 3}),
        timed={Regime.ALIGNED: {"rows": LARGE_BYTES // 65536}},
        in_place=(0, 3),
        goal=None,
    ),
    _example(
        "layernorm",
        Memref("f16", ("rows", 4096)),
        *[Memref("f16", (4096,))] * 2,
        _output("f16", ("rows", 4096)),
        1e-5,
        checked=({"rows": 3},),
        timed={Regime.ALIGNED: {"rows": LARGE_BYTES // 8192}},
        in_place=(0, 3),
    ),
    _example(
        "layernorm_apply",
        Memref("f16", ("rows", "width")),
        *[Memref("f16", ("width",))] * 2,
        Memref("f32", ("rows", "shards", 2), values=Values.POSITIVE),
        _output("f16", ("rows", "width")),
        checked=({"rows": 3, "width": 403, "shards": 2}, {"rows": 2, "width": 1152, "shards": 3}),
        timed={Regime.ALIGNED: {"rows": LARGE_BYTES // 2304, "width": 1152, "shards": 16}},
        goal=None,
        tolerance=2e-2,
    ),
    _along_rows("softmax", tolerance=1e-9),
    _along_rows("cumsum", tolerance=5e-4),
    _example(
        "transpose",
        Memref("f32", ("rows", "columns")),
        _output("f32", ("columns", "rows")),
        checked=({"rows": 67, "columns": 131}, {"rows": 64, "columns": 128}),
        timed={
            Regime.ALIGNED: {"rows": 8192, "columns": 16384},
            Regime.RAGGED: {"rows": 9000, "columns": 15000},
        },
    ),
    _example(
        "histogram",
        Memref("i32", ("n",), values=Values.BINS),
        Memref("i32", ("bins",), written=True),
        checked=({"n": 1001, "bins": 3}, {"n": 4096, "bins": 256}),
        timed={Regime.COMPUTE: {"n": LARGE_BYTES // 16, "bins": 65536}},
    ),
    _example(
        "lud",
        Memref("f32", ("n", "n"), written=True, values=Values.DOMINANT),
        checked=({"n": 17}, {"n": 144}),
        timed={Regime.COMPUTE: {"n": 2048}},
        goal=None,
        launch=2,
        tolerance=3e-5,
    ),
    _example(
        "rope",
        Memref("f16", ("tokens", 3, "heads", 128), written=True),
        *[Memref("f32", ("tokens", 64))] * 2,
        checked=({"tokens": 3, "heads": 11},),
    ),
    _example(
        "embedding",
        Memref("f32", ("bins", "width")),
        Memref("i32", ("n",), values=Values.BINS),
        _output("f32", ("n", "width")),
        checked=({"bins": 50, "width": 200, "n": 19},),
    ),
    _example(
        "rmsnorm_backward",
        Memref("f32", ("rows", 1024)),
        Memref("f32", (1024,)),
        Memref("f32", ("rows", 1024)),
        _output("f32", ("rows", 1024)),
        _output("f32", (1024,)),
        1e-6,
        checked=({"rows": 19},),
        tolerance=2e-5,
    ),
    _example(
        "matmul",
        Memref("f16", ("m", "k")),
        Memref("f16", ("k", "n")),
        _output("f16", ("m", "n")),
        checked=({"m": 37, "n": 51, "k": 19}, {"m": 144, "n": 208, "k": 80}),
        timed={
            Regime.PRODUCT: dict.fromkeys("mnk", 4096),
            Regime.LARGE_PRODUCT: dict.fromkeys("mnk", 8192),
            Regime.RAGGED_PRODUCT: dict.fromkeys("mnk", 5000),
        },
        goal=None,
        tolerance=5e-2,
        multiply_adds=("m", "n", "k"),
    ),
    _attention("attention", 64),
    _attention("attention_96", 96),
    _attention("attention_128", 128),
)
