"""Reductions and scans."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple

from . import arithmetic, dtypes
from .arithmetic import where
from .conversion import as_tile, broadcast, common_shape, convert, dtype_of, shape_of, spread
from .dtypes import DType, as_dtype, bool_, f32, f64, i32, i64, index, u64
from .indexing import iota
from .ir import Block, builder, join
from .shapes import reshape
from .tiles import Axes, Shape, Tile, compute, describe_type, ir_type, static_int

_KINDS: dict[np.ufunc, dict[str, str]] = {
    np.add: {"b": "or", "iuf": "add"},
    np.multiply: {"b": "and", "iuf": "mul"},
    np.maximum: {"f": "maximumf", "i": "maxsi", "bu": "maxui"},
    np.minimum: {"f": "minimumf", "i": "minsi", "bu": "minui"},
    np.fmax: {"f": "maxnumf", "i": "maxsi", "bu": "maxui"},
    np.fmin: {"f": "minnumf", "i": "minsi", "bu": "minui"},
    np.bitwise_and: {"biu": "and"},
    np.bitwise_or: {"biu": "or"},
    np.bitwise_xor: {"biu": "xor"},
    np.logical_and: {"b": "and"},
    np.logical_or: {"b": "or"},
    np.logical_xor: {"b": "xor"},
}

_SAME_AS_UFUNC: dict[object, np.ufunc] = {
    **{ufunc: ufunc for ufunc in _KINDS},
    arithmetic.maximum: np.maximum,
    arithmetic.minimum: np.minimum,
    arithmetic.fmax: np.fmax,
    arithmetic.fmin: np.fmin,
    operator.add: np.add,
    operator.mul: np.multiply,
    operator.and_: np.bitwise_and,
    operator.or_: np.bitwise_or,
    operator.xor: np.bitwise_xor,
}


def combining_kind(ufunc: np.ufunc, dtype: DType) -> str:
    """The dialect's name for `ufunc` on `dtype`."""
    for kinds, name in _KINDS.get(ufunc, {}).items():
        if dtype.kind in kinds:
            return name
    raise TypeError(f"elements of {dtype} cannot be combined by {ufunc.__name__}")


def _accumulator(ufunc: np.ufunc, source: DType, asked: Any) -> DType:
    if asked is not None:
        return as_dtype(asked)
    if ufunc in (np.logical_and, np.logical_or, np.logical_xor):
        return bool_
    if ufunc in (np.add, np.multiply) and not source.is_float and source is not index:
        return u64 if source.kind == "u" else i64
    return source


def _read_axes(axis: Axes, rank: int) -> Shape:
    if axis is None:
        return tuple(range(rank))
    axes = axis if isinstance(axis, Sequence) else (axis,)
    return normalize_axis_tuple([static_int(each, "an axis") for each in axes], rank)


def _without(shape: Shape, axis: int) -> Shape:
    return shape[:axis] + shape[axis + 1 :]


def _keep_dims(result: Tile, source: Shape, axes: Shape) -> Tile:
    shape = tuple(1 if axis in axes else size for axis, size in enumerate(source))
    return spread(result, shape, [axis for axis in range(len(source)) if axis not in axes])


def _widen(value: Tile) -> Tile:
    return convert(value, f32) if value.dtype.is_float and value.dtype.bits < 32 else value


def reduce_ufunc(
    ufunc: np.ufunc, value: Tile, axis: Axes = 0, dtype: Any = None, keepdims: bool = False
) -> Tile:
    """`ufunc.reduce(value, ...)`."""
    axes, result_type = _read_axes(axis, value.ndim), _accumulator(ufunc, value.dtype, dtype)
    result = convert(value, result_type)
    if len(axes) > 1:
        result = _widen(result)
    kind = combining_kind(ufunc, result.dtype)
    for each in sorted(axes, reverse=True):
        shape = _without(result.shape, each)
        types = f"{result.type} -> {ir_type(result.dtype, shape)}"
        text = f"tile.reduce {kind} {result.ref} axis {each} : {types}"
        result = compute(text, result.dtype, shape)
    result = convert(result, result_type)
    return _keep_dims(result, value.shape, axes) if keepdims else result


def scan_ufunc(ufunc: np.ufunc, value: Tile, axis: int | None = 0, dtype: Any = None) -> Tile:
    """`ufunc.accumulate(value, ...)`. Without an axis, the tile is flattened."""
    if axis is None:
        value, axis = value.ravel(), 0
    (axis,) = _read_axes(axis, value.ndim)
    value = convert(value, _accumulator(ufunc, value.dtype, dtype))
    text = f"tile.scan {combining_kind(ufunc, value.dtype)} {value.ref} axis {axis} : {value.type}"
    return compute(text, value.dtype, value.shape)


def _mean_dtype(source: DType) -> DType:
    return source if source.is_float else builder().float_type if source is index else f64


def mean(value: Tile, axis: Axes, dtype: Any, keepdims: bool, ddof: int = 0) -> Tile:
    result_type = _mean_dtype(value.dtype) if dtype is None else as_dtype(dtype)
    total = _widen(convert(value, result_type)).sum(axis, keepdims=keepdims)
    return convert(total / max(value.size // total.size - ddof, 0), result_type)


def variance(value: Tile, axis: Axes, ddof: int, keepdims: bool) -> Tile:
    result_type = _mean_dtype(value.dtype)
    wide = _widen(convert(value, result_type))
    centred = wide - wide.mean(axis, keepdims=True)
    return convert(mean(centred * centred, axis, None, keepdims, ddof), result_type)


def _trace_combiner(combine: Callable[[Any, Any], Any], types: list[DType], packed: bool) -> Block:
    with builder().inside(Block()) as block:
        left, right = ([Tile(builder().new_name(), dtype, ()) for dtype in types] for _ in "lr")
        block.label = f"^bb0({join([f'{each.ref}: {each.type}' for each in left + right])}):"
        results = combine(tuple(left), tuple(right)) if packed else (combine(left[0], right[0]),)
        if not isinstance(results, tuple | list) or len(results) != len(types):
            raise TypeError(f"the combiner must return a tuple of {len(types)}, got {results!r}")
        for result, dtype in zip(results, types, strict=True):
            own = dtype_of(result)
            if shape_of(result) or dtypes.promote([own, dtype]).ir != dtype.ir:
                got = describe_type(own, shape_of(result))
                raise TypeError(f"the combiner must return a scalar of {dtype}, got {got}")
        names = [convert(result, dtype).ref for result, dtype in zip(results, types, strict=True)]
        block.terminator = f"tile.yield {join(names)} : {join([dtype.ir for dtype in types])}"
    return block


def _combine_by(op: str, combine: Any, values: Any, axis: int, keepdims: bool = False) -> Any:
    builder().require_device("tiles exist")
    is_packed = isinstance(values, tuple | list)
    operands = values if is_packed else [values]
    shape = common_shape(*operands)
    sources = [broadcast(as_tile(operand), shape) for operand in operands]
    axis = normalize_axis_index(static_int(axis, "the axis"), len(shape))
    combiner = _trace_combiner(combine, [source.dtype for source in sources], is_packed)

    types, result_shape = join([source.type for source in sources]), shape
    if op == "reduce_by":
        result_shape = _without(shape, axis)
        types += f" -> {join([ir_type(source.dtype, result_shape) for source in sources])}"
    text = f"tile.{op} {join([source.ref for source in sources])} axis {axis} : {types}"
    names = builder().emit(text, combiner, results=len(sources))
    results = [Tile(name, s.dtype, result_shape) for name, s in zip(names, sources, strict=True)]
    if keepdims:
        results = [_keep_dims(result, shape, (axis,)) for result in results]
    return tuple(results) if is_packed else results[0]


def reduce(combine: Any, values: Any, axis: int = -1, *, keepdims: bool = False) -> Any:
    """Combines the elements along `axis` by `combine(left, right)`, which must be associative.

    Given a tuple of tiles, `combine` takes two tuples of scalars and returns a third.
    """
    if isinstance(values, Tile) and (ufunc := _SAME_AS_UFUNC.get(combine)):
        return reduce_ufunc(ufunc, values, axis, values.dtype, keepdims)
    return _combine_by("reduce_by", combine, values, axis, keepdims)


def scan(combine: Any, values: Any, axis: int = -1) -> Any:
    """Element `k` along `axis` is what `reduce` makes of the elements 0 to `k`."""
    if isinstance(values, Tile) and (ufunc := _SAME_AS_UFUNC.get(combine)):
        return scan_ufunc(ufunc, values, axis, values.dtype)
    return _combine_by("scan_by", combine, values, axis)


def find_extreme(
    beats: Callable[[Tile, Tile], Tile], value: Tile, axis: int | None, keepdims: bool
) -> Tile:
    """`argmax` and `argmin`: NaN beats all, and the first of equals wins."""

    def combine(left: tuple[Tile, Tile], right: tuple[Tile, Tile]) -> tuple[Tile, Tile]:
        wins = beats(right[0], left[0])
        if value.dtype.is_float:
            wins = (left[0] == left[0]) & (wins | (right[0] != right[0]))
        return where(wins, right[0], left[0]), where(wins, right[1], left[1])

    if axis is None:
        flat = find_extreme(beats, value.ravel(), 0, keepdims=False)
        return reshape(flat, (1,) * value.ndim) if keepdims else flat
    (axis,) = _read_axes(axis, value.ndim)
    positions = spread(iota(value.shape[axis], i32), value.shape, [axis])
    return convert(reduce(combine, (value, positions), axis, keepdims=keepdims)[1], index)
