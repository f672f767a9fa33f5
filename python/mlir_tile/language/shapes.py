"""Rearranges tiles."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple

from .arithmetic import where
from .conversion import as_tile, broadcast, common_dtype, constant, convert, spread
from .dtypes import DType, bool_
from .indexing import Span, Subscript, index_names, pad_clause
from .ir import join
from .tiles import Operand, Shape, Tile, compute, ir_type, static_int, static_shape


def unpack(arguments: tuple[Any, ...]) -> tuple[Any, ...]:
    """NumPy's methods take `(2, 3)` as well as `2, 3`."""
    is_packed = len(arguments) == 1 and isinstance(arguments[0], tuple | list)
    return tuple(arguments[0]) if is_packed else arguments


def read_permutation(axes: Sequence[int] | None, rank: int) -> Shape:
    order = tuple(reversed(range(rank))) if axes is None else normalize_axis_tuple(axes, rank)
    if len(order) != rank:
        raise ValueError(f"expected {rank} axes, got {len(order)}")
    return order


def transpose(value: Tile, axes: Sequence[int] | None = None) -> Tile:
    order = read_permutation(axes, value.ndim)
    if order == tuple(range(value.ndim)):
        return value
    shape = tuple(value.shape[axis] for axis in order)
    types = f"{value.type} -> {ir_type(value.dtype, shape)}"
    return compute(f"tile.transpose {value.ref} [{join(order)}] : {types}", value.dtype, shape)


def _find_axes(inner: Shape, outer: Shape) -> list[int] | None:
    """Where the axes of `inner` lie in `outer`, if that only adds axes of size 1."""
    candidates = iter(enumerate(outer))
    axes = [next((axis for axis, size in candidates if size == own), -1) for own in inner]
    return None if -1 in axes else axes


def reshape(value: Tile, shape: Any) -> Tile:
    shape = np.broadcast_to(0, value.shape).reshape(static_shape(shape)).shape
    if value.constant is not None:
        return constant(value.constant, value.dtype, shape)
    if (axes := _find_axes(value.shape, shape)) is not None:
        return spread(value, shape, axes)
    if not shape:
        return take_part(value, (0,) * value.ndim)
    text = f"tile.reshape {value.ref} : {value.type} -> {ir_type(value.dtype, shape)}"
    return compute(text, value.dtype, shape)


def fit(value: Operand, dtype: DType, shape: Shape) -> Tile:
    """`value` as it is assigned to a place of that type."""
    value = convert(value, dtype)
    excess = value.ndim - len(shape)
    if excess > 0 and math.prod(value.shape[:excess]) == 1:
        value = reshape(value, value.shape[excess:])
    return broadcast(value, shape)


def broadcast_to(value: Operand, shape: Any) -> Tile:
    return broadcast(as_tile(value), static_shape(shape))


def concatenate(tiles: Sequence[Operand], axis: int = 0) -> Tile:
    """Joins tiles along an axis that they have."""
    if not len(tiles):
        raise ValueError("there is nothing to concatenate")
    dtype = common_dtype(*tiles)
    parts = [convert(part, dtype) for part in tiles]
    axis = normalize_axis_index(static_int(axis, "the axis"), parts[0].ndim)
    if len({(part.ndim, part.shape[:axis], part.shape[axis + 1 :]) for part in parts}) > 1:
        shapes = join([part.shape for part in parts])
        raise ValueError(f"cannot concatenate the shapes {shapes} along axis {axis}")
    first = parts[0].shape
    shape = (*first[:axis], sum(part.shape[axis] for part in parts), *first[axis + 1 :])
    names, types = join([part.ref for part in parts]), join([part.type for part in parts])
    text = f"tile.concatenate {names} axis {axis} : {types} -> {ir_type(dtype, shape)}"
    return compute(text, dtype, shape)


def expand_dims(value: Tile, axis: Any) -> Tile:
    return reshape(value, np.expand_dims(np.broadcast_to(0, value.shape), axis).shape)


def stack(tiles: Sequence[Operand], axis: int = 0) -> Tile:
    """Joins tiles of one shape, or scalars, along a new axis."""
    dtype = common_dtype(*tiles)
    return concatenate([expand_dims(convert(part, dtype), axis) for part in tiles], axis)


def _read_part(whole: Tile, key: Any) -> tuple[Subscript, str]:
    """The subscript, and how `tile.slice` and `tile.update` write it; "" if it takes all."""
    subscript = Subscript(key, whole.shape)
    if subscript.has_tiles or min(subscript.steps, default=1) < 0:
        raise TypeError(
            "a tile can be indexed only by scalars and by forward slices; "
            "index the array that it came from instead"
        )
    for part, extent in zip(subscript.parts, whole.shape, strict=True):
        if isinstance(part, int) and not 0 <= part < extent:
            raise IndexError(f"the index {part} is outside an axis of size {extent}")
    steps = subscript.steps
    strides = f" strides [{join(steps)}]" if max(steps, default=1) > 1 else ""
    starts_at_zero = all(
        isinstance(part, Span) and isinstance(part.start, int) and part.start == 0
        for part in subscript.parts
    )
    if starts_at_zero and not strides and subscript.block_shape == whole.shape:
        return subscript, ""
    return subscript, f"{whole.ref}[{index_names(subscript.starts)}]{strides}"


def take_part(whole: Tile, key: Any, pad: Operand | None = None) -> Tile:
    subscript, place = _read_part(whole, key)
    if place:
        dtype, shape = whole.dtype, subscript.block_shape
        types = f"{whole.type} -> {ir_type(dtype, shape)}"
        whole = compute(f"tile.slice {place}{pad_clause(pad, dtype)} : {types}", dtype, shape)
    return reshape(whole, subscript.shape)


def replace_part(whole: Tile, key: Any, value: Operand) -> Tile:
    """`whole` after `whole[key] = value`."""
    if isinstance(key, Tile) and key.dtype is bool_ and key.shape == whole.shape:
        return where(key, fit(value, whole.dtype, ()), whole)
    subscript, place = _read_part(whole, key)
    part = reshape(fit(value, whole.dtype, subscript.shape), subscript.block_shape)
    if not place:
        return part
    text = f"tile.update {part.ref}, {place} : {part.type}, {whole.type}"
    return compute(text, whole.dtype, whole.shape)


@dataclass(frozen=True)
class PaddedTile:
    tile: Tile
    pad: Operand

    def __getitem__(self, key: Any) -> Tile:
        return take_part(self.tile, key, self.pad)
