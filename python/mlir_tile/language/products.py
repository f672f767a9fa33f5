"""Matrix products."""

from __future__ import annotations

import numpy as np

from . import dtypes
from .conversion import as_tile, broadcast, coerce, common_dtype, convert, dtype_of, shape_of
from .dtypes import DType, bool_, f32, i32, index
from .shapes import reshape
from .tiles import Operand, Shape, Tile, compute


def product_dtype(a: Operand, b: Operand) -> DType:
    """NumPy's, but at least 32 bits wide, since a product is nearly always summed further."""
    dtype = dtypes.strong(common_dtype(a, b))
    if dtype is bool_:
        raise TypeError("@ is not defined on bool; convert with astype")
    return dtype if dtype.bits >= 32 else f32 if dtype.is_float else i32


def product_shape(a: Operand, b: Operand) -> Shape:
    left, right = shape_of(a), shape_of(b)
    if not left or not right or left[-1] != right[max(len(right) - 2, 0)]:
        raise ValueError(f"cannot multiply matrices of the shapes {left} and {right}")
    columns = right[-1:] if len(right) > 1 else ()
    return (*np.broadcast_shapes(left[:-2], right[:-2]), *left[-2:-1], *columns)


def dot(a: Operand, b: Operand, acc: Operand | None = None, *, tf32: bool = False) -> Tile:
    """`acc + a @ b`, in the type of `acc`. With `tf32`, f32 operands may be rounded to tf32."""
    shape, dtype = product_shape(a, b), product_dtype(a, b)
    if acc is not None and not dtype_of(acc).is_weak:
        if dtype.is_float and not dtype_of(acc).is_float:
            raise TypeError(f"cannot add a product of floats to {dtype_of(acc)}")
        dtype = dtype_of(acc)

    def prepare(operand: Operand) -> Tile:
        own = dtype_of(operand)
        is_usable = own.is_float == dtype.is_float and own not in (bool_, index)
        return as_tile(operand) if is_usable else convert(operand, dtype)

    a, b = prepare(a), prepare(b)
    a, b = a if a.ndim > 1 else a[None, :], b if b.ndim > 1 else b[:, None]
    full_shape = product_shape(a, b)
    a, b = (broadcast(operand, full_shape[:-2] + operand.shape[-2:]) for operand in (a, b))
    total = reshape(coerce(0 if acc is None else acc, dtype, shape), full_shape)
    left, right = (f"{'unsigned ' * (each.dtype.kind == 'u')}{each.ref}" for each in (a, b))
    attributes = " {tile.tf32}" if tf32 else ""
    text = f"tile.dot {left}, {right}, {total.ref}{attributes} : {a.type}, {b.type} -> {total.type}"
    return reshape(compute(text, dtype, full_shape), shape)


def can_accumulate(acc: object, a: object, b: object) -> bool:
    """Whether `acc + a @ b` is the same as `dot(a, b, acc)`."""
    return (
        isinstance(acc, Tile)
        and isinstance(a, Tile)
        and isinstance(b, Tile)
        and acc.shape == product_shape(a, b)
        and acc.dtype is product_dtype(a, b)
    )
