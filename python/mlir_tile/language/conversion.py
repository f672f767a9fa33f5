"""Turns operands into tiles of a given element type and shape."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from mlir_tile import language

from . import dtypes
from .dtypes import DType, as_dtype, bf16, bool_, f32, i64, index
from .ir import builder, join
from .tiles import Number, Operand, Shape, Tile, compute, ir_type

OPERAND_TYPES = (Tile, int, float, np.generic, np.ndarray)


def dtype_of(value: Any) -> DType:
    if isinstance(value, Tile):
        return value.dtype
    if isinstance(value, np.generic | np.ndarray):
        return as_dtype(value.dtype)
    if isinstance(value, bool):
        return bool_
    if isinstance(value, int):
        return index
    if isinstance(value, float):
        return builder().float_type
    if isinstance(value, language.arrays.Array):
        raise TypeError("an array is memory, not a value; index it to load a tile, as in x[:]")
    raise TypeError(f"expected a tile or a number, got {type(value).__name__}")


def shape_of(value: Any) -> Shape:
    return value.shape if isinstance(value, Tile | np.ndarray) else ()


def common_dtype(*values: Any) -> DType:
    types = list(map(dtype_of, values))
    if any(dtype.is_integer and not dtype.is_weak for dtype in types):
        # NumPy holds a whole tile of Python integers, such as an arange, as int64.
        types = [
            i64 if t is index and shape_of(v) else t for t, v in zip(types, values, strict=True)
        ]
    return dtypes.promote(types)


def common_shape(*values: Any) -> Shape:
    shapes = list(map(shape_of, values))
    try:
        return np.broadcast_shapes(*shapes)
    except ValueError:
        raise ValueError(f"cannot broadcast the shapes {join(shapes)} together") from None


def _round_float(value: Number, dtype: DType) -> float:
    if dtype is not bf16:
        with np.errstate(over="ignore"):
            return float(np.dtype(dtype.numpy_name).type(value))
    if not math.isfinite(value):
        return float(value)
    unit = 2.0 ** (max(math.frexp(value)[1], -125) - 8)
    rounded = round(value / unit) * unit
    return math.copysign(rounded if abs(rounded) <= bf16.max else math.inf, value)


def _fit(value: Number, dtype: DType) -> Number:
    if dtype is bool_:
        return bool(value)
    if dtype.is_float:
        return _round_float(value, dtype)
    if not dtype.min <= int(value) <= dtype.max:
        raise OverflowError(f"{value} is out of the range of {dtype}")
    return int(value)


def literal(value: Number, dtype: DType) -> str:
    """`value` as MLIR writes an element of `dtype`."""
    value = _fit(value, dtype)
    if dtype is bool_:
        return str(value).lower()
    if not dtype.is_float:
        return str(value)
    if math.isfinite(value):
        return np.format_float_scientific(value, trim="0")
    holder = f32 if dtype is bf16 else dtype
    bits = np.array(value, holder.numpy_name).view(f"uint{holder.bits}").item()
    return f"0x{bits >> (holder.bits - dtype.bits):X}"


def scalar_attribute(value: Number, dtype: DType) -> str:
    return literal(value, dtype) + ("" if dtype is bool_ else f" : {dtype.ir}")


def constant(value: Number, dtype: DType, shape: Shape = ()) -> Tile:
    splat = f"dense<{literal(value, dtype)}> : {ir_type(dtype, shape)}"
    name = builder().emit_constant(splat if shape else scalar_attribute(value, dtype))
    result = Tile(name, dtype, shape, builder().body)
    result.constant = _fit(value, dtype)
    if dtype.is_integer and not shape:
        result.terms = {"": int(value)}
    return result


def _table(values: np.ndarray[Any, Any]) -> Tile:
    dtype = as_dtype(values.dtype)
    if values.size and values.tobytes() == values.ravel()[:1].tobytes() * values.size:
        return constant(values.item(0), dtype, values.shape)

    def spell(part: Any) -> str:
        return (
            f"[{join(list(map(spell, part)))}]" if isinstance(part, list) else literal(part, dtype)
        )

    text = f"dense<{spell(values.tolist())}> : {ir_type(dtype, values.shape)}"
    return Tile(builder().emit_constant(text), dtype, values.shape, builder().body)


def as_tile(value: Any) -> Tile:
    if isinstance(value, Tile):
        return value
    if isinstance(value, np.generic | np.ndarray):
        return _table(np.asarray(value))
    return constant(value, dtype_of(value))


def _cast(op: str, value: Tile, dtype: DType) -> Tile:
    text = f"arith.{op} {value.ref} : {value.type} to {ir_type(dtype, value.shape)}"
    return compute(text, dtype, value.shape)


def _convert_integer(value: Tile, dtype: DType) -> Tile:
    is_signed = value.dtype.kind == "i"
    if value.dtype is bool_ and dtype is index:
        value = _cast("extui", value, dtypes.u32)
    if index in (value.dtype, dtype):
        result = _cast("index_cast" if is_signed else "index_castui", value, dtype)
    elif dtype.bits < value.dtype.bits:
        result = _cast("trunci", value, dtype)
    else:
        result = _cast("extsi" if is_signed else "extui", value, dtype)
    if dtype.bits == 64:
        result.terms = value.terms
    return result


def convert(value: Operand, dtype: DType) -> Tile:
    """`value.astype(dtype)`."""
    if isinstance(value, int | float) and not isinstance(value, np.generic):
        return constant(value, dtype)
    value = as_tile(value)
    source = value.dtype
    if source is dtype:
        return value
    if source.ir == dtype.ir:
        return Tile(value.ref, dtype, value.shape)
    if value.constant is not None and (dtype.is_float or dtype.min <= value.constant <= dtype.max):
        return constant(value.constant, dtype, value.shape)
    if dtype is bool_:
        return value != 0
    if not source.is_float and not dtype.is_float:
        return _convert_integer(value, dtype)
    if index in (source, dtype):
        return convert(convert(value, i64), dtype)
    if not source.is_float:
        return _cast("sitofp" if source.kind == "i" else "uitofp", value, dtype)
    if not dtype.is_float:
        return _cast("fptosi" if dtype.kind == "i" else "fptoui", value, dtype)
    if source.bits == dtype.bits:
        return convert(convert(value, f32), dtype)
    return _cast("extf" if dtype.bits > source.bits else "truncf", value, dtype)


def reinterpret(value: Tile, dtype: DType) -> Tile:
    if value.dtype.bits != dtype.bits:
        raise TypeError(f"cannot view {value.dtype} as {dtype}, which has another width")
    value = convert(value, dtypes.strong(value.dtype))
    return convert(value, dtype) if value.dtype.ir == dtype.ir else _cast("bitcast", value, dtype)


def spread(value: Tile, shape: Shape, axes: Sequence[int]) -> Tile:
    """Repeats `value` to `shape`, in which its own axes become `axes`."""
    if value.shape == shape:
        return value
    if value.constant is not None:
        return constant(value.constant, value.dtype, shape)
    if value.spread_from:
        value, inner_axes = value.spread_from
        axes = [axes[axis] for axis in inner_axes]
    dims = f" dims [{join(axes)}]" if axes else ""
    text = f"tile.broadcast {value.ref}{dims} : {value.type} -> {ir_type(value.dtype, shape)}"
    result = compute(text, value.dtype, shape)
    result.spread_from = value, tuple(axes)
    return result


def broadcast(value: Tile, shape: Shape) -> Tile:
    first = len(shape) - value.ndim
    if first < 0 or any(a not in (1, b) for a, b in zip(value.shape, shape[first:], strict=True)):
        raise ValueError(f"cannot broadcast the shape {value.shape} to {shape}")
    return spread(value, shape, range(first, len(shape)))


def coerce(value: Operand, dtype: DType, shape: Shape) -> Tile:
    return broadcast(convert(value, dtype), shape)
