"""Loads, stores and atomics."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from .arrays import Array
from .dtypes import bool_
from .indexing import Subscript, index_names, pad_clause
from .ir import builder, join
from .reductions import combining_kind
from .shapes import fit, reshape
from .tiles import Operand, Shape, Tile, ir_type

_ORDERS = ("relaxed", "acquire", "release", "acq_rel")


@dataclass(frozen=True)
class Places:
    array: Array

    def __getitem__(self, key: Any) -> Place:
        return Place(self.array, Subscript(key, self.array.shape))


def _atomic(ufunc: np.ufunc, doc: str) -> Any:
    def method(
        self: Place, value: Operand, *, where: Operand | None = None, order: str = "relaxed"
    ) -> Tile:
        op = f"atomic {combining_kind(ufunc, self.array.dtype)}"
        return self._update(op, [value], where, order)

    method.__doc__ = f"{doc}, indivisibly, and returns what was there before."
    return method


@dataclass(frozen=True)
class Place:
    """Some elements of an array. `where` leaves out those for which it is false."""

    array: Array
    subscript: Subscript

    def view(self) -> Array:
        """The place as an array of its own. It must lie within its source."""
        return self.array.subview(self.subscript)

    def load(self, *, where: Operand | None = None) -> Tile:
        builder().require_device("elements can be read")
        dtype = self.array.dtype
        is_block = self._is_block()
        place, types, shape = self._locate(is_block, where)
        op = "gather" if not is_block else "load" if where is None else "masked_load"
        pad = pad_clause(self.array.pad, dtype)
        (name,) = builder().emit(
            f"tile.{op} {place}{pad} : {types} -> {ir_type(dtype, shape)}", results=1
        )
        return reshape(Tile(name, dtype, shape), self.subscript.shape)

    def store(self, value: Any, *, where: Operand | None = None) -> None:
        self._require_writable()
        is_block = self._is_block()
        place, types, shape = self._locate(is_block, where)
        stored = reshape(fit(value, self.array.dtype, self.subscript.shape), shape)
        op = "scatter" if not is_block else "store" if where is None else "masked_store"
        builder().emit(f"tile.{op} {stored.ref}, {place} : {stored.type}, {types}")

    atomic_add = _atomic(np.add, "Adds")
    atomic_mul = _atomic(np.multiply, "Multiplies")
    atomic_max = _atomic(np.maximum, "Keeps the larger, or NaN")
    atomic_min = _atomic(np.minimum, "Keeps the smaller, or NaN")
    atomic_fmax = _atomic(np.fmax, "Keeps the larger, skipping NaN")
    atomic_fmin = _atomic(np.fmin, "Keeps the smaller, skipping NaN")
    atomic_and = _atomic(np.bitwise_and, "Applies &")
    atomic_or = _atomic(np.bitwise_or, "Applies |")
    atomic_xor = _atomic(np.bitwise_xor, "Applies ^")

    def atomic_exchange(
        self, value: Operand, *, where: Operand | None = None, order: str = "relaxed"
    ) -> Tile:
        """Stores, indivisibly, and returns what was there before."""
        return self._update("atomic exchange", [value], where, order)

    def atomic_cas(
        self,
        expected: Operand,
        value: Operand,
        *,
        where: Operand | None = None,
        order: str = "relaxed",
    ) -> Tile:
        """Stores where memory has the bits of `expected`, and returns what was there before."""
        return self._update("atomic_cas", [expected, value], where, order)

    def _require_writable(self) -> None:
        builder().require_device("elements can be written")
        if self.array.is_read_only:
            raise ValueError("this array is an input of the custom op; name it in `mutates`")

    def _is_block(self) -> bool:
        steps = [span.step for span in self.subscript.spans]
        return not self.subscript.has_tiles and all(type(s) is int and s == 1 for s in steps)

    def _locate(self, as_block: bool, where: Operand | None) -> tuple[str, str, Shape]:
        """The operands that name the place, their types, and the shape that the op moves."""
        types = self.array.type.ir
        if as_block:
            shape, indices = self.subscript.block_shape, index_names(self.subscript.starts)
        else:
            shape, positions = self.subscript.shape, self.subscript.positions()
            indices = join([position.ref for position in positions])
            types += f"[{join([position.type for position in positions])}]"
        place = f"{self.array.ref}[{indices}]"
        if where is not None:
            place += f" mask {reshape(fit(where, bool_, self.subscript.shape), shape).ref}"
        return place, types, shape

    def _update(self, op: str, operands: list[Operand], where: Operand | None, order: str) -> Tile:
        self._require_writable()
        if order not in _ORDERS:
            raise ValueError(f"unknown order {order!r}; expected {join(_ORDERS)}")
        dtype = self.array.dtype
        place, types, shape = self._locate(False, where)
        values = join([fit(operand, dtype, shape).ref for operand in operands])
        text = f"tile.{op} {order} {values}, {place} : {ir_type(dtype, shape)}, {types}"
        return Tile(builder().emit(text, results=1)[0], dtype, shape)
