"""How a variable passes out of a run-time branch, or round a run-time loop."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from . import dtypes
from .arrays import Array
from .conversion import OPERAND_TYPES, coerce, dtype_of, shape_of
from .dtypes import ArrayType, DType, Extents
from .ir import Block, builder
from .tiles import Shape, Tile, describe_type, ir_type


class Mismatch(Exception):
    """Two values that one variable cannot hold at run time."""


@dataclass(frozen=True)
class _TileForm:
    dtype: DType
    shape: Shape

    def __str__(self) -> str:
        return describe_type(self.dtype, self.shape)


@dataclass(frozen=True)
class _ArrayForm:
    type: ArrayType
    owners: frozenset[Block]
    is_read_only: bool

    def __str__(self) -> str:
        return f"an array {self.type}"


@dataclass(frozen=True)
class _SequenceForm:
    cls: type[Any]
    items: tuple[Form, ...]

    def __str__(self) -> str:
        return f"a {self.cls.__name__} of {len(self.items)}"


@dataclass(frozen=True, eq=False)
class _FixedForm:
    """A value that exists only at compile time."""

    value: Any

    def __str__(self) -> str:
        return repr(self.value)


Form = _TileForm | _ArrayForm | _SequenceForm | _FixedForm
"""The run-time type of a variable."""


def is_same(a: Any, b: Any) -> bool:
    return a is b or (
        type(a) is type(b) and isinstance(a, int | float | str) and repr(a) == repr(b)
    )


def form_of(value: Any) -> Form:
    if isinstance(value, OPERAND_TYPES):
        return _TileForm(dtype_of(value), shape_of(value))
    if isinstance(value, Array) and value.pad is None and not builder().is_on_device:
        return _ArrayForm(value.type, value.owners, value.is_read_only)
    if isinstance(value, tuple | list):
        return _SequenceForm(type(value), tuple(map(form_of, value)))
    return _FixedForm(value)


def common_form(a: Any, b: Any) -> Form:
    """The form for either value, in which what they share stays a constant."""
    if is_same(a, b):
        return _FixedForm(a)
    if isinstance(a, tuple | list) and type(a) is type(b) and len(a) == len(b):
        return _SequenceForm(type(a), tuple(map(common_form, a, b)))
    return widen(form_of(a), form_of(b))


def _widen_tiles(a: _TileForm, b: _TileForm) -> _TileForm:
    is_compatible = a.dtype is b.dtype or a.dtype.is_weak or b.dtype.is_weak
    if not is_compatible or (a.shape and b.shape and a.shape != b.shape):
        raise Mismatch(f"{a} and {b}")
    return _TileForm(dtypes.promote([a.dtype, b.dtype]), a.shape or b.shape)


def _widen_arrays(a: _ArrayForm, b: _ArrayForm) -> _ArrayForm:
    def either(first: Extents, second: Extents) -> Extents:
        return tuple(x if x == y else None for x, y in zip(first, second, strict=True))

    left, right, owners = a.type, b.type, a.owners | b.owners
    if left.dtype is not right.dtype or len(left.shape) != len(right.shape):
        raise Mismatch(f"{a} and {b}")
    if not all(owner.is_open for owner in owners):
        raise Mismatch("an array and a temporary, which is freed at the end of its block")
    is_packed = left.layout is None and right.layout is None
    layout = None if is_packed else either(left.strides, right.strides)
    offset = left.offset if left.offset == right.offset else None
    type = ArrayType(left.dtype, either(left.shape, right.shape), layout, offset)
    return _ArrayForm(type, owners, a.is_read_only or b.is_read_only)


def widen(a: Form, b: Form) -> Form:
    """The form that holds both. It equals `a` if that does."""
    match a, b:
        case _TileForm(), _TileForm():
            return _widen_tiles(a, b)
        case _ArrayForm(), _ArrayForm():
            return _widen_arrays(a, b)
        case _SequenceForm(), _SequenceForm() if a.cls is b.cls and len(a.items) == len(b.items):
            return _SequenceForm(a.cls, tuple(map(widen, a.items, b.items)))
        case _FixedForm(), _FixedForm() if is_same(a.value, b.value):
            return a
        case _FixedForm(Array()), _FixedForm(Array()):
            raise Mismatch("two arrays, between which only the host can choose")
    raise Mismatch(f"{a} and {b}")


def ir_types(form: Form) -> list[str]:
    match form:
        case _TileForm():
            return [ir_type(form.dtype, form.shape)]
        case _ArrayForm():
            return [form.type.ir]
        case _SequenceForm():
            return [type for item in form.items for type in ir_types(item)]
    return []


def flatten(form: Form, value: Any) -> list[str]:
    """The names of the IR values that hold `value` in this form."""
    match form:
        case _TileForm():
            return [coerce(value, form.dtype, form.shape).ref]
        case _ArrayForm():
            return [value.cast(form.type).ref]
        case _SequenceForm():
            return [name for names in map(flatten, form.items, value) for name in names]
    return []


def _make_sequence(cls: type[Any], items: list[Any]) -> Any:
    return cls._make(items) if hasattr(cls, "_make") else builder().own(cls(items))


def rebuild(form: Form, names: Iterator[str]) -> Any:
    match form:
        case _TileForm():
            return Tile(next(names), form.dtype, form.shape)
        case _ArrayForm():
            return Array.define(
                next(names), form.type, owners=form.owners, is_read_only=form.is_read_only
            )
        case _SequenceForm():
            return _make_sequence(form.cls, [rebuild(item, names) for item in form.items])
    return form.value


def placeholder(like: Any) -> Any:
    """A value of the form of `like`, for a path on which nothing will read it."""
    if isinstance(like, Tile):
        return coerce(0, like.dtype, like.shape)
    if isinstance(like, tuple | list):
        return _make_sequence(type(like), list(map(placeholder, like)))
    if isinstance(like, slice):
        return None
    return like
