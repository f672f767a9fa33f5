"""Elementwise functions, and the flags that let them approximate."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager

from . import dtypes
from .arithmetic import Binary, elementwise, float_dtype, maximum, minimum, number_dtype, where
from .conversion import as_tile, coerce, common_shape, convert, dtype_of
from .dtypes import bool_, index
from .ir import builder, join
from .tiles import Operand, Tile

Unary = Callable[[Operand], Tile]

_FASTMATH_FLAGS = ("afn", "arcp", "contract", "ninf", "nnan", "nsz", "reassoc")


def check_fastmath(flags: tuple[str, ...]) -> tuple[str, ...]:
    for flag in flags:
        if flag not in _FASTMATH_FLAGS:
            raise ValueError(f"unknown fast-math flag {flag!r}; expected {join(_FASTMATH_FLAGS)}")
    return flags


APPROXIMATE = ("afn", "arcp")
"""The flags that `fastmath` sets by default."""


def fastmath(*flags: str, enabled: bool = True) -> AbstractContextManager[None]:
    """Within a `with` block, functions and division may approximate; or just `flags` are set."""
    return builder().using_fastmath(check_fastmath(flags or APPROXIMATE) if enabled else ())


def _unary(op: str) -> Unary:
    return lambda x: elementwise(f"math.{op}", float_dtype(x), x)


def _binary(op: str) -> Binary:
    return lambda a, b: elementwise(f"math.{op}", float_dtype(a, b), a, b)


def _rounding(op: str, division: str | None = None) -> Unary:
    def rounded(x: Operand) -> Tile:
        if not (division and isinstance(x, Tile) and x.ratio):
            return _unary(op)(x) if dtype_of(x).is_float else as_tile(x)
        # In f32, ceil(n / 128) would lose the last block of a size above 2^24.
        whole = elementwise(f"arith.{division}", index, *x.ratio)
        result = convert(whole, x.dtype)
        result.ratio = whole, 1
        return result

    return rounded


def to_int(x: Operand) -> Tile:
    """`int(x)`."""
    if isinstance(x, Tile) and x.ratio:
        return elementwise("arith.divsi", index, *x.ratio)
    return convert(x, index)


def _test(op: str) -> Unary:
    def test(x: Operand) -> Tile:
        if not dtype_of(x).is_float:
            return coerce(op == "isfinite", bool_, common_shape(x))
        return elementwise(f"math.{op}", dtype_of(x), x, result=bool_, exact=True)

    return test


def _bit_count(op: str) -> Unary:
    def count(x: Operand) -> Tile:
        dtype = number_dtype(x)
        if dtype.is_float:
            raise TypeError(f"bits can be counted only in integers, got {dtype}")
        return convert(elementwise(f"math.{op}", dtypes.strong(dtype), x), dtype)

    return count


exp, exp2, expm1 = _unary("exp"), _unary("exp2"), _unary("expm1")
log, log2, log10, log1p = _unary("log"), _unary("log2"), _unary("log10"), _unary("log1p")
sqrt, rsqrt, cbrt = _unary("sqrt"), _unary("rsqrt"), _unary("cbrt")
sin, cos, tan = _unary("sin"), _unary("cos"), _unary("tan")
asin, acos, atan = _unary("asin"), _unary("acos"), _unary("atan")
sinh, cosh, tanh = _unary("sinh"), _unary("cosh"), _unary("tanh")
asinh, acosh, atanh = _unary("asinh"), _unary("acosh"), _unary("atanh")
erf, erfc = _unary("erf"), _unary("erfc")
atan2, copysign = _binary("atan2"), _binary("copysign")
floor, ceil = _rounding("floor", "floordivsi"), _rounding("ceil", "ceildivsi")
trunc, rint = _rounding("trunc", "divsi"), _rounding("roundeven")
isnan, isinf, isfinite = _test("isnan"), _test("isinf"), _test("isfinite")
popcount, clz, ctz = _bit_count("ctpop"), _bit_count("ctlz"), _bit_count("cttz")


def absolute(x: Operand) -> Tile:
    x = as_tile(x)
    if x.dtype.is_float:
        return elementwise("math.absf", x.dtype, x)
    return maximum(x, -x) if x.dtype.kind == "i" else x


def sign(x: Operand) -> Tile:
    x = as_tile(x)
    one = convert(1, x.dtype)
    return where(x > 0, one, where(x < 0, -one, absolute(x)))


def clip(x: Operand, min: Operand | None = None, max: Operand | None = None) -> Tile:
    x = as_tile(x) if min is None else maximum(x, min)
    return x if max is None else minimum(x, max)


def fma(a: Operand, b: Operand, c: Operand) -> Tile:
    """`a * b + c`, rounded once."""
    return elementwise("math.fma", float_dtype(a, b, c), a, b, c)


def mulhi(a: Operand, b: Operand) -> Tile:
    """The upper half of the double-width product of two integers."""
    dtype, shape = dtypes.strong(number_dtype(a, b)), common_shape(a, b)
    if dtype.is_float:
        raise TypeError(f"mulhi is not defined on {dtype}")
    a, b = coerce(a, dtype, shape), coerce(b, dtype, shape)
    op = "mulsi_extended" if dtype.kind == "i" else "mului_extended"
    _, high = builder().emit(f"arith.{op} {a.ref}, {b.ref} : {a.type}", results=2)
    return Tile(high, dtype, shape)
