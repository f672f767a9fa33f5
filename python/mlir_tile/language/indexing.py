"""Reads NumPy's subscripts, for arrays and tiles alike."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .arithmetic import cdiv, where
from .conversion import as_tile, broadcast, common_shape, convert, spread
from .dtypes import DType, bool_, index
from .ir import join
from .tiles import Operand, Shape, Tile, compute, ir_type, simplify, static_int

Integer = int | Tile


@dataclass(frozen=True)
class Signed:
    """An index that begins with `-` or `~`: if negative, it counts from the end.

    Others do not, so that `x[i - 1]` means the same whether or not `i` is a constant.
    """

    value: Any


def without_signs(key: Any) -> Any:
    """The subscript as Python would pass it."""
    if type(key) is tuple:
        return tuple(map(without_signs, key))
    if isinstance(key, slice):
        return slice(without_signs(key.start), without_signs(key.stop), key.step)
    return key.value if isinstance(key, Signed) else key


@dataclass(frozen=True)
class Span:
    """What a slice takes of one axis. It is not clipped."""

    start: Integer
    count: Integer
    step: Integer


def as_index(value: Any) -> Integer:
    """A Python integer, or a scalar of the type `index`."""
    value = simplify(value)
    if type(value) is int:
        return value
    if isinstance(value, Tile) and value.dtype.is_integer and not value.shape:
        return convert(value, index)
    raise TypeError(f"expected an integer, got {value!r}")


def index_names(values: Sequence[Integer]) -> str:
    return join([convert(value, index).ref for value in values])


def iota(count: int, dtype: DType = index) -> Tile:
    return compute(f"tile.iota : {ir_type(dtype, (count,))}", dtype, (count,))


def _from_end(position: Any, extent: Integer) -> Any:
    if isinstance(position, int):
        return extent + position if position < 0 else position
    position = convert(position, index)
    return where(position < 0, position + extent, position)


def _refuse_computed_negative(position: Any) -> None:
    if isinstance(position, int) and position < 0:
        raise IndexError(
            f"the index is {position}, which could mean either end; to count from the end, "
            "write it with a minus sign, as in x[-k]"
        )


def _read_slice(key: slice, extent: Integer) -> Span:
    def read(bound: Any, default: Integer, other: Any) -> Integer:
        if isinstance(bound, Signed):
            return as_index(_from_end(as_index(bound.value), extent))
        if bound is not None and other is None:
            _refuse_computed_negative(simplify(bound))
        return default if bound is None else as_index(bound)

    step = 1 if key.step is None else as_index(key.step)
    if isinstance(step, int) and step == 0:
        raise ValueError("the step of a slice cannot be zero")
    is_backward = isinstance(step, int) and step < 0
    start = read(key.start, extent - 1 if is_backward else 0, key.stop)
    stop = read(key.stop, -1 if is_backward else extent, key.start)
    return Span(start, cdiv(simplify(stop - start), step), step)


def _read_position(key: Any, extent: Integer) -> Integer:
    is_signed = isinstance(key, Signed)
    key = simplify(key.value if is_signed else key)
    if isinstance(key, list):
        key = np.array(key)
    if isinstance(key, np.ndarray | Tile):
        key = as_tile(key)
        if key.dtype is bool_:
            raise TypeError(
                "a mask cannot be an index, since shapes are fixed; "
                "use where(...), or x.at[...].store(value, where=mask)"
            )
        if not key.dtype.is_integer:
            raise TypeError(f"an index must be an integer, got {key.dtype}")
        # The dialect's indices are signed.
        key = convert(key, index) if key.dtype.kind == "u" else key
    else:
        key = as_index(key)
    position: Integer = _from_end(key, extent) if is_signed else key
    if not is_signed:
        _refuse_computed_negative(position)
    return position


def _is_tile(part: Span | Integer | None) -> bool:
    return isinstance(part, Tile) and bool(part.shape)


class Subscript:
    """A subscript, with `...` and the omitted axes filled in."""

    def __init__(self, key: Any, extents: Sequence[Integer]) -> None:
        keys = list(key) if isinstance(key, tuple) else [key]
        given = sum(key is not None and key is not ... for key in keys)
        ellipses = [at for at, key in enumerate(keys) if key is ...]
        if given > len(extents):
            raise IndexError(f"too many indices: {given}, for {len(extents)} axes")
        if len(ellipses) > 1:
            raise IndexError("a subscript can have only one '...'")
        gap = ellipses[0] if ellipses else len(keys)
        keys[gap : gap + 1] = [slice(None)] * (len(extents) - given)

        remaining = iter(extents)
        self.items: list[Span | Integer | None] = [
            None
            if key is None
            else (_read_slice if isinstance(key, slice) else _read_position)(key, next(remaining))
            for key in keys
        ]
        """One for each axis of the source, and None for each new axis."""
        self.parts = [item for item in self.items if item is not None]
        self.spans = [item for item in self.items if isinstance(item, Span)]
        self.has_tiles = any(map(_is_tile, self.parts))

    @property
    def starts(self) -> list[Integer]:
        return [part.start if isinstance(part, Span) else part for part in self.parts]

    @property
    def steps(self) -> list[int]:
        """The step along each axis of `block_shape`."""
        steps = [part.step if isinstance(part, Span) else 1 for part in self._block_parts]
        return [static_int(step, "the step of a slice") for step in steps]

    @property
    def _block_parts(self) -> list[Span | Integer]:
        first = next((at for at, part in enumerate(self.parts) if isinstance(part, Span)), None)
        return [] if first is None else self.parts[first:]

    @property
    def block_shape(self) -> Shape:
        """The shape as the dialect's block ops see it: all axes from the first slice on."""
        return tuple(map(_count, self._block_parts))

    @property
    def shape(self) -> Shape:
        return self._place_axes()[0]

    def _place_axes(self) -> tuple[Shape, int]:
        """The result's shape, and where in it the axes of the index tiles begin."""
        is_position = [not isinstance(item, Span | None) for item in self.items]
        sliced = tuple(_count(i) for i, at in zip(self.items, is_position, strict=True) if not at)
        if not self.has_tiles:
            return sliced, 0
        # As in NumPy, they stay in place if they are neighbours, and otherwise come first.
        first = is_position.index(True)
        if not all(is_position[first : first + sum(is_position)]):
            first = 0
        return sliced[:first] + common_shape(*self.parts) + sliced[first:], first

    def positions(self) -> list[Tile]:
        """For each axis of the source, the position of every element of the result."""
        shape, first = self._place_axes()
        picked = common_shape(*self.parts)
        picked_axes = range(first, first + len(picked))
        sliced_axes = (axis for axis in range(len(shape)) if axis not in picked_axes)
        positions = []
        for item in self.items:
            if item is None:
                next(sliced_axes)
            elif isinstance(item, Span):
                line = iota(_count(item)) * item.step + item.start
                positions.append(spread(line, shape, [next(sliced_axes)]))
            elif _is_tile(item):
                positions.append(spread(broadcast(as_tile(item), picked), shape, picked_axes))
            else:
                positions.append(as_tile(item))
        return positions


def _count(item: Span | Integer | None) -> int:
    return static_int(item.count, "the length of a slice") if isinstance(item, Span) else 1


def pad_clause(pad: Operand | None, dtype: DType) -> str:
    if pad is None:
        return ""
    value = convert(pad, dtype)
    if value.shape:
        raise TypeError(f"padding must be a scalar, got the shape {value.shape}")
    return f" pad {value.ref}"
