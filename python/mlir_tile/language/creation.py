"""Makes tiles on the device, temporary arrays on the host, and params."""

from __future__ import annotations

import re
from typing import Any

from . import dtypes
from .arithmetic import cdiv
from .arrays import Array, known
from .conversion import coerce, convert, dtype_of, scalar_attribute, shape_of
from .debugging import assert_at_run_time
from .dtypes import ArrayType, DType, as_dtype, index
from .indexing import as_index, index_names, iota
from .ir import Op, builder, quote
from .iteration import grid
from .tiles import Number, Operand, Tile, compute, simplify, static_int, static_shape

_ELEMENTS_PER_PROGRAM = 1024


def _dtype_or_float(dtype: Any) -> DType:
    return dtypes.strong(builder().float_type) if dtype is None else as_dtype(dtype)


def empty(shape: Any, dtype: Any = None) -> Any:
    """On the host, a temporary array that lives until the end of the enclosing block.

    On the device, a tile.
    """
    if builder().is_on_device:
        return zeros(shape, dtype)
    sizes = [as_index(size) for size in (shape if isinstance(shape, tuple | list) else [shape])]
    if any(size is not None and size < 0 for size in known(sizes)):
        raise ValueError(f"a size cannot be negative, got {tuple(sizes)}")
    type = ArrayType(dtypes.strong(_dtype_or_float(dtype)), known(sizes))
    dynamic = index_names([size for size in sizes if isinstance(size, Tile)])
    (name,) = builder().emit(f"memref.alloc({dynamic}) : {type.ir}", results=1)
    block = builder().block
    block.cleanups.append(Op([], [f"memref.dealloc {name} : {type.ir}"], builder().location))
    return Array(name, block, type, tuple(sizes), owners=frozenset([block]), root=name)


def full(shape: Any, value: Operand, dtype: Any = None) -> Any:
    """A tile of `value`; on the host, a temporary array that a launch fills with it."""
    element = dtypes.strong(dtype_of(value)) if dtype is None else as_dtype(dtype)
    if builder().is_on_device:
        return coerce(value, element, static_shape(shape))
    temporary = empty(shape, element)
    assign_on_host(temporary, value)
    return temporary


def zeros(shape: Any, dtype: Any = None) -> Any:
    return full(shape, 0, _dtype_or_float(dtype))


def ones(shape: Any, dtype: Any = None) -> Any:
    return full(shape, 1, _dtype_or_float(dtype))


def copy(source: Array, dtype: Any = None) -> Any:
    """A temporary array with the elements of `source`; on the device, a tile."""
    element = source.dtype if dtype is None else as_dtype(dtype)
    if builder().is_on_device:
        return convert(source[...], element)
    temporary = empty(source.shape, element)
    _launch_assignment(temporary, source)
    return temporary


def assign_on_host(target: Array, value: Operand | Array) -> None:
    """`target[...] = value`, as a launch."""
    if isinstance(value, Array):
        if value.ndim != target.ndim:
            raise ValueError(f"cannot copy {value.type} to {target.type}")
        for own, other in zip(target.shape, value.shape, strict=True):
            assert_at_run_time(own == other, "cannot copy between arrays of different shapes")
        if target.may_overlap(value):
            value = copy(value)
    elif shape_of(value):
        raise TypeError("the host can assign only a scalar or an array")
    _launch_assignment(target, value)


def _launch_assignment(target: Array, value: Operand | Array) -> None:
    rows = [None] * (target.ndim - 1)
    programs = grid(*target.shape, block=(*rows, _ELEMENTS_PER_PROGRAM)) if target.ndim else grid(1)
    with programs.launch() as place:
        key = place if target.ndim else ()
        target[key] = value[key] if isinstance(value, Array) else value


def arange(start: Any, stop: Any = None, step: int = 1, dtype: Any = None) -> Tile:
    """A tile of the integers in `range(start, stop, step)`, or of those in a block's slice.

    Only their number must be known at compile time.
    """
    if isinstance(start, slice):
        first = 0 if start.start is None else start.start
        start, stop, step = first, start.stop, 1 if start.step is None else start.step
    elif stop is None:
        start, stop = 0, start
    start, stop, step = as_index(start), as_index(stop), static_int(step, "the step")
    count = static_int(cdiv(simplify(stop - start), step), "the length of an arange")
    element = index if dtype is None else as_dtype(dtype)
    counted = element if element.kind == "i" else index
    positions = iota(count, counted)
    return convert(positions * step + start, element)


def param(name: str, default: Number, dtype: Any = None) -> Any:
    """A named run-time scalar that a tuning file or the autotuner can change."""
    if not isinstance(name, str) or not re.fullmatch(r"[A-Za-z0-9_.-]+", name):
        raise ValueError(f"a param's name has only letters, digits, _, . and -, got {name!r}")
    if not isinstance(default, int | float):
        raise TypeError(f"a param's default must be a constant number, got {default!r}")
    element = dtype_of(default) if dtype is None else as_dtype(dtype)
    builder().params.add(name)
    return compute(
        f"tile.param {quote(name)} default {scalar_attribute(default, element)}", element
    )
