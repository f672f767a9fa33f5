"""What NumPy's functions, `math`'s and Python's built-in ones do with a kernel's values."""

from __future__ import annotations

import functools
import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from . import arithmetic, creation, functions, products, reductions, shapes
from .arrays import Array
from .conversion import as_tile, convert, dtype_of, shape_of
from .debugging import print_line
from .dtypes import bf16, bool_, find_dtype, index
from .indexing import Signed
from .ir import builder
from .iteration import Range, make_range
from .tiles import Tile

Function = Callable[..., Any]


def _named(module: object, names: str, implementations: object) -> dict[Any, Function]:
    return {getattr(module, name): getattr(implementations, name) for name in names.split()}


def _logical(op: Function) -> Function:
    return lambda *operands: op(*(convert(operand, bool_) for operand in operands))


def _method(name: str) -> Function:
    return lambda value, *args, **kwargs: getattr(value, name)(*args, **kwargs)


def _like(make: Function) -> Function:
    return lambda like, *args, dtype=None: make(like.shape, *args, dtype or like.dtype)


def _skipping_nan(ufunc: np.ufunc) -> Function:
    return lambda value, axis=None, *, keepdims=False: ufunc.reduce(value, axis, keepdims=keepdims)


_MATH = """exp exp2 expm1 log2 log10 log1p sqrt cbrt sin cos tan asin acos atan atan2 sinh cosh
    tanh asinh acosh atanh copysign isnan isinf isfinite"""
_OPERATORS = """add subtract multiply divide floor_divide remainder fmod power negative invert
    bitwise_and bitwise_or bitwise_xor left_shift right_shift maximum minimum fmax fmin
    less less_equal greater greater_equal equal not_equal"""
_METHODS = """sum prod max min any all mean var std argmax argmin cumsum cumprod
    reshape ravel transpose swapaxes squeeze astype copy"""

UFUNCS: dict[np.ufunc, Callable[..., Tile]] = {
    **_named(np, _OPERATORS, arithmetic),
    **_named(np, f"{_MATH} log floor ceil trunc rint absolute sign", functions),
    np.matmul: products.dot,
    np.positive: as_tile,
    np.fabs: lambda x: functions.absolute(convert(x, arithmetic.float_dtype(x))),
    np.square: lambda x: arithmetic.power(x, 2),
    np.logical_and: _logical(arithmetic.bitwise_and),
    np.logical_or: _logical(arithmetic.bitwise_or),
    np.logical_xor: _logical(arithmetic.bitwise_xor),
    np.logical_not: _logical(arithmetic.invert),
}

_FUNCTIONS: dict[Any, Function] = {
    **{getattr(np, name): _method(name) for name in _METHODS.split()},
    **_named(np, "concatenate stack broadcast_to expand_dims", shapes),
    np.amax: _method("max"),
    np.amin: _method("min"),
    np.nanmax: _skipping_nan(np.fmax),
    np.nanmin: _skipping_nan(np.fmin),
    np.where: arithmetic.where,
    np.clip: functions.clip,
    np.round: functions.rint,
    np.outer: lambda a, b: as_tile(a).ravel()[:, None] * as_tile(b).ravel(),
    np.empty_like: _like(creation.empty),
    np.zeros_like: _like(creation.zeros),
    np.ones_like: _like(creation.ones),
    np.full_like: _like(creation.full),
    np.shape: lambda value: value.shape,
    np.ndim: lambda value: value.ndim,
}


def call_ufunc(
    ufunc: np.ufunc, method: str, args: Sequence[Any], kwargs: Mapping[str, Any]
) -> Tile:
    if method == "reduce":
        return reductions.reduce_ufunc(ufunc, *args, **kwargs)
    if method == "accumulate":
        return reductions.scan_ufunc(ufunc, *args, **kwargs)
    if method != "__call__" or ufunc not in UFUNCS:
        name = ufunc.__name__ if method == "__call__" else f"{ufunc.__name__}.{method}"
        raise TypeError(f"numpy.{name} does not work on tiles")
    if kwargs:
        raise TypeError(f"on tiles, numpy.{ufunc.__name__} does not take `{next(iter(kwargs))}`")
    return UFUNCS[ufunc](*args)


def call_function(function: Function, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
    if function not in _FUNCTIONS:
        raise TypeError(f"numpy.{function.__name__} does not work on tiles")
    return call_stand_in(function, _FUNCTIONS[function], args, kwargs)


def call_stand_in(
    function: Function, stand_in: Function, args: Sequence[Any], kwargs: Mapping[str, Any]
) -> Any:
    """Calls `stand_in`, but blames arguments that it lacks on the name that the user wrote."""
    try:
        inspect.signature(stand_in).bind(*args, **kwargs)
    except TypeError as error:
        raise TypeError(f"{function.__name__}() in a kernel: {error}") from None
    return stand_in(*args, **kwargs)


def truth(value: Any) -> bool | Tile:
    """`bool(value)`, which is known at compile time or is a scalar."""
    if not isinstance(value, Tile):
        return bool(value)
    if value.shape:
        raise TypeError(
            f"a condition must be a scalar, got the shape {value.shape}; "
            "use .any(), .all(), where(...), or the operators &, | and ~"
        )
    return convert(value, bool_) if value.constant is None else bool(value.constant)


def negate(condition: bool | Tile) -> bool | Tile:
    return not condition if isinstance(condition, bool) else ~condition


def _join(values: Any, decisive: bool, combine: Callable[[Tile, Tile], Tile]) -> bool | Tile:
    """Reads `values` only up to the first that is known to be `decisive`."""
    conditions = []
    for condition in map(truth, values):
        if condition is decisive:
            return decisive
        if not isinstance(condition, bool):
            conditions.append(condition)
    return functools.reduce(combine, conditions) if conditions else not decisive


def any_of(values: Any) -> bool | Tile:
    return _join(values, True, arithmetic.bitwise_or)


def all_of(values: Any) -> bool | Tile:
    return _join(values, False, arithmetic.bitwise_and)


def is_run_time(value: Any) -> bool:
    if isinstance(value, Signed):
        return is_run_time(value.value)
    if isinstance(value, slice):
        return is_run_time([value.start, value.stop, value.step])
    if isinstance(value, tuple | list):
        return any(map(is_run_time, value))
    return isinstance(value, Tile | Array | Range)


def _extreme(builtin: Function, combine: Function) -> Function:
    def extreme(*values: Any, **kwargs: Any) -> Any:
        if len(values) == 1 and isinstance(values[0], Tile) and not kwargs:
            return reductions.reduce(combine, values[0], axis=0)
        items = list(values[0]) if len(values) == 1 else values
        if kwargs or not is_run_time(items):
            return builtin(items, **kwargs)
        if any(isinstance(item, Tile) and item.dtype is index for item in items):
            # Python picks an operand by value, so a narrow one must not cut the others short.
            items = [convert(item, index) if _is_narrow_integer(item) else item for item in items]
        return functools.reduce(combine, items)

    return extreme


def _is_narrow_integer(value: Any) -> bool:
    dtype = dtype_of(value)
    return dtype.is_integer and dtype.bits < 64 and not shape_of(value)


def _python_type(value: Any) -> type:
    """The type that `value` would have if Python ran the kernel on NumPy's arrays."""
    if isinstance(value, Range):
        return range
    if not isinstance(value, Tile | Array):
        return type(value)
    if isinstance(value, Array) or value.shape:
        return np.ndarray
    if value.dtype.is_weak or value.dtype is bool_:
        return {"b": bool, "i": int, "f": float}[value.dtype.kind]
    return np.floating if value.dtype is bf16 else np.dtype(value.dtype.numpy_name).type


def _length(value: Any) -> Any:
    return arithmetic.maximum(value.count, 0) if isinstance(value, Range) else value.__len__()


def _to_int(rounding: Function) -> Function:
    return lambda value: functions.to_int(rounding(value))


_ALWAYS_REPLACED: dict[Any, Function] = {
    range: make_range,
    print: print_line,
    any: any_of,
    all: all_of,
    max: _extreme(max, arithmetic.maximum),
    min: _extreme(min, arithmetic.minimum),
    reversed: lambda x: Range.of(x).reversed() if isinstance(x, range | Range) else reversed(x),
}

_REPLACED_AT_RUN_TIME: dict[Any, Function] = {
    **_named(math, f"{_MATH} log erf erfc", functions),
    math.floor: _to_int(functions.floor),
    math.ceil: _to_int(functions.ceil),
    math.trunc: functions.to_int,
    math.fabs: UFUNCS[np.fabs],
    math.pow: lambda a, b: arithmetic.power(convert(a, arithmetic.float_dtype(a, b)), b),
    len: _length,
    isinstance: lambda x, types: isinstance(x, types) or issubclass(_python_type(x), types),
    np.isscalar: lambda value: isinstance(value, Tile) and not value.shape,
    bool: truth,
    int: functions.to_int,
    float: lambda value: convert(value, builder().float_type),
    round: _to_int(functions.rint),
    divmod: lambda a, b: (a // b, a % b),
    enumerate: lambda x, start=0: (
        x.enumerated(start) if isinstance(x, Range) else enumerate(x, start)
    ),
    np.array: lambda values, dtype=None: (
        creation.copy(values, dtype) if isinstance(values, Array) else _collect(values, dtype)
    ),
    np.asarray: lambda values, dtype=None: _collect(values, dtype),
    np.arange: creation.arange,
    np.zeros: creation.zeros,
    np.ones: creation.ones,
    np.full: creation.full,
    np.empty: creation.empty,
}


def _collect(values: Any, dtype: Any) -> Any:
    if isinstance(values, tuple | list):
        return shapes.stack([_collect(value, dtype) for value in values])
    return values if dtype is None else as_tile(values).astype(dtype)


def replacement(function: Any, args: Sequence[Any]) -> Function | None:
    """What a call of `function` means in a kernel, if not what it means elsewhere."""
    if type(function).__hash__ is None:
        return None
    if function in _ALWAYS_REPLACED:
        return _ALWAYS_REPLACED[function]
    if not is_run_time(args):
        return None
    if isinstance(function, type) and issubclass(function, np.generic):
        return find_dtype(function)
    return _REPLACED_AT_RUN_TIME.get(function)
