"""Element types, array types, and how element types combine."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from mlir_tile import language

if TYPE_CHECKING:
    from .tiles import Operand, Tile

Extents = tuple[int | None, ...]
"""Sizes or strides; None is one that only the run time knows."""


@dataclass(frozen=True, eq=False, repr=False)
class DType:
    """An element type. `f32(x)` converts a value, and `f32[:, 64]` is the type of an array.

    A weak type is that of a Python number: it takes on the type of the other operand.
    """

    name: str
    numpy_name: str
    ir: str
    kind: str
    bits: int
    is_weak: bool = False

    def __repr__(self) -> str:
        return self.name

    def __eq__(self, other: object) -> bool:
        """Also equal to NumPy's and PyTorch's spellings of the type."""
        return self is find_dtype(other)

    def __hash__(self) -> int:
        return hash(self.name)

    def __call__(self, value: Operand) -> Tile:
        return language.conversion.convert(value, self)

    def __getitem__(self, shape: int | slice | tuple[int | slice, ...]) -> ArrayType:
        sizes = shape if isinstance(shape, tuple) else (shape,)
        for size in sizes:
            if size != slice(None) and not (isinstance(size, int) and size >= 0):
                raise TypeError(f"a size must be ':' or a whole number, got {size!r}")
        return ArrayType(self, tuple(size if isinstance(size, int) else None for size in sizes))

    @property
    def dtype(self) -> np.dtype[Any]:
        """NumPy asks for this, so that `np.finfo(x.dtype)` and the like work."""
        return np.dtype(self.numpy_name)

    @property
    def is_float(self) -> bool:
        return self.kind == "f"

    @property
    def is_integer(self) -> bool:
        return self.kind in "iu"

    @property
    def itemsize(self) -> int:
        return max(self.bits // 8, 1)

    @property
    def max(self) -> int | float:
        """The largest finite value."""
        if self is bf16:
            return float.fromhex("0x1.fep127")
        if self.is_float:
            return float(np.finfo(self.numpy_name).max)
        return (1 << (self.bits - (self.kind == "i"))) - 1

    @property
    def min(self) -> int | float:
        """The most negative finite value."""
        return {"f": -self.max, "i": -self.max - 1}.get(self.kind, 0)


bool_ = DType("bool", "bool", "i1", "b", 1)
i8, i16, i32, i64 = (DType(f"i{n}", f"int{n}", f"i{n}", "i", n) for n in (8, 16, 32, 64))
u8, u16, u32, u64 = (DType(f"u{n}", f"uint{n}", f"i{n}", "u", n) for n in (8, 16, 32, 64))
f16, f32, f64 = (DType(f"f{n}", f"float{n}", f"f{n}", "f", n) for n in (16, 32, 64))
bf16 = DType("bf16", "bfloat16", "bf16", "f", 16)

index = DType("int", "int64", "index", "i", 64, is_weak=True)
weak_f32 = DType("float", "float32", "f32", "f", 32, is_weak=True)
weak_f64 = DType("float", "float64", "f64", "f", 64, is_weak=True)

_BY_NUMPY_NAME = {
    dtype.numpy_name: dtype
    for dtype in (bool_, i8, i16, i32, i64, u8, u16, u32, u64, f16, bf16, f32, f64)
}


def find_dtype(spelling: Any) -> DType | None:
    """The type that `spelling` names: one of ours, NumPy's or PyTorch's."""
    if isinstance(spelling, DType):
        return spelling
    if spelling is int or spelling is float or spelling is bool:
        spelling = np.dtype(spelling)
    elif isinstance(spelling, type) and issubclass(spelling, np.generic):
        spelling = spelling.__name__
    return _BY_NUMPY_NAME.get(str(spelling).removeprefix("torch."))


def as_dtype(spelling: Any) -> DType:
    dtype = find_dtype(spelling)
    if dtype is None:
        known = ", ".join(dtype.name for dtype in _BY_NUMPY_NAME.values())
        raise TypeError(f"{spelling!r} is not an element type; expected one of {known}")
    return dtype


def strong(dtype: DType) -> DType:
    """The type in which a weak one is held."""
    return _BY_NUMPY_NAME[dtype.numpy_name]


def _promote_strong(a: DType, b: DType) -> DType:
    if a is b:
        return a
    if bf16 not in (a, b):
        return as_dtype(np.promote_types(a.numpy_name, b.numpy_name))
    # NumPy lacks bf16. It holds the integers that f16 holds, and neither holds the other.
    other = b if a is bf16 else a
    return bf16 if other.bits <= 8 else _promote_strong(f32, other)


def promote(types: Sequence[DType]) -> DType:
    """The type that NumPy 2 computes in, except that bools leave a Python number weak."""
    weak = max((t for t in types if t.is_weak), key=lambda t: t.is_float, default=None)
    common = functools.reduce(_promote_strong, (t for t in types if not t.is_weak), bool_)
    if weak is None:
        return common
    if common is bool_:
        return weak
    return f64 if weak.is_float and not common.is_float else common


def multiply_extents(*extents: int | None) -> int | None:
    known = [extent for extent in extents if extent is not None]
    return math.prod(known) if len(known) == len(extents) else None


def _spell(extent: int | None) -> str:
    return "?" if extent is None else str(extent)


@dataclass(frozen=True, repr=False)
class ArrayType:
    """The type of an array, such as `f16[:, 4096]`. Without `layout` it is C-contiguous."""

    dtype: DType
    shape: Extents
    layout: Extents | None = None
    offset: int | None = 0

    def __repr__(self) -> str:
        sizes = ", ".join(":" if size is None else str(size) for size in self.shape)
        return f"{self.dtype}[{sizes or '()'}]"

    @property
    def strides(self) -> Extents:
        if self.layout is not None:
            return self.layout
        return tuple(multiply_extents(*self.shape[axis + 1 :]) for axis in range(len(self.shape)))

    @property
    def ir(self) -> str:
        text = "".join(f"{_spell(size)}x" for size in self.shape) + self.dtype.ir
        if self.layout is not None:
            strides = ", ".join(map(_spell, self.layout))
            text += f", strided<[{strides}], offset: {_spell(self.offset)}>"
        return f"memref<{text}>"
