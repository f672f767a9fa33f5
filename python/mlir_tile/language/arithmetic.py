"""The operators, with NumPy's meaning."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from . import dtypes
from .conversion import as_tile, coerce, common_dtype, common_shape, convert, dtype_of
from .debugging import assert_at_run_time
from .dtypes import DType, bool_, f64, i8, i64, index, u64
from .ir import builder, join
from .tiles import Operand, Tile, compute, ir_type

Binary = Callable[[Operand, Operand], Tile]


def elementwise(
    op: str, dtype: DType, *operands: Operand, result: DType | None = None, exact: bool = False
) -> Tile:
    """Applies `op` to the operands, converted to `dtype` and broadcast.

    An `exact` op does not get the current fast-math flags.
    """
    shape = common_shape(*operands)
    names = [coerce(operand, dtype, shape).ref for operand in operands]
    flags = builder().fastmath if dtype.is_float and not exact else ()
    fastmath = f" fastmath<{join(flags)}>" if flags else ""
    return compute(
        f"{op} {join(names)}{fastmath} : {ir_type(dtype, shape)}", result or dtype, shape
    )


def _by_kind(name: str, *operands: Operand, **ops: str) -> Tile:
    """Applies the one of `ops` whose key has the letter of the operands' kind."""
    dtype = common_dtype(*operands)
    for kinds, op in ops.items():
        if dtype.kind in kinds:
            return elementwise(f"arith.{op}", dtype, *operands)
    raise TypeError(f"{name} is not defined on {dtype}")


def number_dtype(*operands: Operand) -> DType:
    dtype = common_dtype(*operands)
    return i8 if dtype is bool_ else dtype


def float_dtype(*operands: Operand) -> DType:
    """The type in which NumPy computes a function such as `exp`."""
    dtype = common_dtype(*operands)
    if dtype.is_float:
        return dtype
    return builder().float_type if dtype is index else dtypes.promote([dtype, dtypes.f16])


def _is_integer(value: Any, number: int) -> bool:
    return type(value) is int and value == number


def _set_terms(result: Tile, *scaled: tuple[Operand, int]) -> Tile:
    """Records that `result` is a sum of multiples, which tells the size of `x[i : i + 8]`."""
    if result.dtype.is_integer and not result.shape:
        terms: dict[str, int] = {}
        for operand, factor in scaled:
            own = {"": operand} if isinstance(operand, int) else as_tile(operand).terms
            for name, count in own.items():
                terms[name] = terms.get(name, 0) + count * factor
        result.terms = {name: count for name, count in terms.items() if count}
    return result


def is_scalar_bool(value: Any) -> bool:
    return isinstance(value, Tile) and value.dtype is bool_ and not value.shape


def _as_count(a: Operand, b: Operand) -> Operand:
    """`a`; as an integer if both are scalar bools, which add and subtract as Python's do."""
    are_bools = common_dtype(a, b) is bool_ and not common_shape(a, b)
    return convert(a, index) if are_bools else a


def add(a: Operand, b: Operand) -> Tile:
    a = _as_count(a, b)
    for value, other in (a, b), (b, a):
        if _is_integer(other, 0) and dtype_of(value).is_integer:
            return as_tile(value)
    return _set_terms(_by_kind("+", a, b, f="addf", iu="addi", b="ori"), (a, 1), (b, 1))


def subtract(a: Operand, b: Operand) -> Tile:
    a = _as_count(a, b)
    if _is_integer(b, 0) and dtype_of(a).is_integer:
        return as_tile(a)
    return _set_terms(_by_kind("-", a, b, f="subf", iu="subi"), (a, 1), (b, -1))


def multiply(a: Operand, b: Operand) -> Tile:
    result = _by_kind("*", a, b, f="mulf", iu="muli", b="andi")
    for value, factor in (a, b), (b, a):
        if isinstance(factor, int) and dtype_of(value).is_integer:
            return as_tile(value) if factor == 1 else _set_terms(result, (value, factor))
    return result


def negative(a: Operand) -> Tile:
    if dtype_of(a) is bool_ and not is_scalar_bool(a):
        raise TypeError("- is not defined on bool; use ~")
    return _by_kind("-", a, f="negf") if dtype_of(a).is_float else subtract(0, a)


def divide(a: Operand, b: Operand) -> Tile:
    dtype = common_dtype(a, b)
    if dtype is not index:
        return elementwise("arith.divf", dtype if dtype.is_float else f64, a, b)
    result = elementwise("arith.divf", builder().float_type, a, b)
    result.ratio = a, b
    return result


def fmod(a: Operand, b: Operand) -> Tile:
    """The remainder with the sign of `a`."""
    dtype = number_dtype(a, b)
    op = {"f": "remf", "i": "remsi", "u": "remui"}[dtype.kind]
    return elementwise(f"arith.{op}", dtype, a, b, exact=True)


def _signs_differ(rest: Tile, divisor: Operand) -> Tile:
    if isinstance(divisor, int | float):
        return rest > 0 if divisor < 0 else rest < 0
    return where(less(divisor, 0), rest > 0, rest < 0)


def _copysign(magnitude: Operand, sign: Operand, dtype: DType) -> Tile:
    return elementwise("math.copysign", dtype, magnitude, sign)


def remainder(a: Operand, b: Operand) -> Tile:
    """The remainder with the sign of `b`."""
    dtype = number_dtype(a, b)
    if dtype.is_integer and type(b) is int and b.bit_count() == 1 and 0 < b <= dtype.max:
        return bitwise_and(a, b - 1)
    rest = fmod(a, b)
    if dtype.kind == "u":
        return rest
    rest = where(_signs_differ(rest, b), rest + b, rest)
    return _copysign(rest, b, dtype) if dtype.is_float else rest


def floor_divide(a: Operand, b: Operand) -> Tile:
    dtype = number_dtype(a, b)
    if dtype.is_integer:
        return elementwise("arith.floordivsi" if dtype.kind == "i" else "arith.divui", dtype, a, b)
    # floor(a / b) is one too large where the quotient rounds up to a whole number.
    wide = dtypes.f32 if dtype.bits < 32 else dtype
    a, b = (convert(convert(operand, dtype), wide) for operand in (a, b))
    rest = fmod(a, b)
    whole = elementwise("arith.divf", wide, a - rest, b, exact=True)
    whole = where(_signs_differ(rest, b), whole - 1, whole)
    floor = elementwise("math.floor", wide, whole)
    whole = where(whole - floor > 0.5, floor + 1, floor)
    quotient = elementwise("arith.divf", wide, a, b, exact=True)
    return convert(where(b == 0, quotient, _copysign(whole, quotient, wide)), dtype)


def cdiv(a: Any, b: Any) -> Any:
    """The quotient of two integers, rounded up."""
    if not isinstance(a, Tile) and not isinstance(b, Tile):
        return -(-a // b)
    return a if _is_integer(b, 1) else _by_kind("cdiv", a, b, i="ceildivsi", u="ceildivui")


def power(base: Operand, exponent: Operand) -> Tile:
    dtype = number_dtype(base, exponent)
    if isinstance(exponent, int | float) and exponent in (1, 2, 3, 4):
        return functools.reduce(multiply, [convert(base, dtype)] * int(exponent))
    if dtype.is_float:
        if isinstance(exponent, float) and exponent == 0.5:
            return elementwise("math.sqrt", dtype, base)
        return elementwise("math.powf", dtype, base, exponent)
    message = "an integer cannot be raised to a negative power"
    if not isinstance(exponent, Tile) and np.any(np.less(exponent, 0)):
        raise ValueError(message)
    if isinstance(exponent, Tile) and exponent.dtype.kind == "i":
        assert_at_run_time((exponent >= 0).all(), message)
    # The op reads the exponent as signed.
    wide = i64 if dtype is index or dtype.kind == "u" else dtype
    return convert(elementwise("math.ipowi", wide, base, exponent), dtype)


def bitwise_and(a: Operand, b: Operand) -> Tile:
    return _by_kind("&", a, b, biu="andi")


def bitwise_or(a: Operand, b: Operand) -> Tile:
    return _by_kind("|", a, b, biu="ori")


def bitwise_xor(a: Operand, b: Operand) -> Tile:
    return _by_kind("^", a, b, biu="xori")


def invert(a: Operand) -> Tile:
    dtype = dtype_of(a)
    return _by_kind("~", a, {"b": True, "u": dtype.max}.get(dtype.kind, -1), biu="xori")


def left_shift(a: Operand, b: Operand) -> Tile:
    return _by_kind("<<", convert(a, number_dtype(a, b)), b, iu="shli")


def right_shift(a: Operand, b: Operand) -> Tile:
    return _by_kind(">>", convert(a, number_dtype(a, b)), b, i="shrsi", u="shrui")


def maximum(a: Operand, b: Operand) -> Tile:
    """The larger; NaN if either is."""
    return _by_kind("maximum", a, b, f="maximumf", i="maxsi", bu="maxui")


def minimum(a: Operand, b: Operand) -> Tile:
    """The smaller; NaN if either is."""
    return _by_kind("minimum", a, b, f="minimumf", i="minsi", bu="minui")


def fmax(a: Operand, b: Operand) -> Tile:
    """The larger, skipping NaN."""
    return _by_kind("fmax", a, b, f="maxnumf", i="maxsi", bu="maxui")


def fmin(a: Operand, b: Operand) -> Tile:
    """The smaller, skipping NaN."""
    return _by_kind("fmin", a, b, f="minnumf", i="minsi", bu="minui")


def _compare(relation: str, a: Operand, b: Operand) -> Tile:
    dtype = common_dtype(a, b)
    if not dtype_of(a).is_float and not dtype_of(b).is_float:
        # Integers compare by value, even where one does not fit the other's type.
        fitting = [v for v in (a, b) if not (type(v) is int and dtype.min <= v <= dtype.max)]
        types = [dtype_of(value) for value in fitting]
        if u64 in types and any(other.kind == "i" for other in types):
            is_left = dtype_of(a) is not u64
            holds_if_negative = relation in (("lt", "le", "ne") if is_left else ("gt", "ge", "ne"))
            unsigned = _compare(relation, convert(as_tile(a), u64), convert(as_tile(b), u64))
            return where(less(a if is_left else b, 0), holds_if_negative, unsigned)
        if index in types:
            dtype = index
    if dtype.is_float:
        op = f"arith.cmpf {'u' if relation == 'ne' else 'o'}{relation},"
    else:
        sign = "" if relation in ("eq", "ne") else "s" if dtype.kind == "i" else "u"
        op = f"arith.cmpi {sign}{relation},"
    return elementwise(op, dtype, a, b, result=bool_, exact=True)


less: Binary = functools.partial(_compare, "lt")
less_equal: Binary = functools.partial(_compare, "le")
greater: Binary = functools.partial(_compare, "gt")
greater_equal: Binary = functools.partial(_compare, "ge")
equal: Binary = functools.partial(_compare, "eq")
not_equal: Binary = functools.partial(_compare, "ne")


def where(condition: Operand, a: Operand, b: Operand) -> Tile:
    """`a` where the condition holds, and `b` elsewhere."""
    dtype, shape = common_dtype(a, b), common_shape(condition, a, b)
    chooser = coerce(condition, bool_, shape)
    a, b = coerce(a, dtype, shape), coerce(b, dtype, shape)
    text = f"arith.select {chooser.ref}, {a.ref}, {b.ref} : {chooser.type}, {a.type}"
    return compute(text, dtype, shape)
