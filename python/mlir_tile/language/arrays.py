"""`Array`, a kernel's handle on device memory, and its views."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NoReturn

from mlir_tile import language

from .conversion import dtype_of
from .dtypes import ArrayType, DType, Extents, index, multiply_extents
from .indexing import Integer, Span, Subscript, as_index, index_names
from .ir import Block, builder, join
from .shapes import read_permutation, unpack
from .tiles import Operand, Tile, compute


def known(values: Sequence[Integer]) -> Extents:
    return tuple(value if isinstance(value, int) else None for value in values)


def _spell_mixed(values: Sequence[Integer]) -> str:
    return f"[{join([value if isinstance(value, int) else value.ref for value in values])}]"


def _is_same(a: Integer, b: Integer) -> bool:
    difference = as_index(a - b)
    return isinstance(difference, int) and difference == 0


@dataclass(frozen=True, eq=False, repr=False)
class Array:
    """An array in device memory: an argument, a temporary, or a view of one.

    On the device a subscript loads or stores a tile; on the host it gives a view.
    """

    _name: str
    _block: Block
    type: ArrayType
    shape: tuple[Any, ...]
    """Each size is a Python integer, or a scalar if only the run time knows it."""
    pad: Operand | None = None
    owners: frozenset[Block] = frozenset()
    """The blocks at whose end this memory may be freed."""
    is_read_only: bool = False
    root: str | None = None
    """The argument or temporary that this is a view of, if that is known."""

    @classmethod
    def define(cls, name: str, type: ArrayType, **properties: Any) -> Array:
        """The array that the IR knows as `name`."""

        def measure(axis: int) -> Tile:
            return compute(f"memref.dim {name}, {index_names([axis])} : {type.ir}", index)

        shape = tuple(measure(at) if size is None else size for at, size in enumerate(type.shape))
        return cls(name, builder().block, type, shape, **properties)

    @property
    def ref(self) -> str:
        if not self._block.is_open:
            raise ValueError("this array has left the loop or branch that made it")
        return self._name

    @property
    def dtype(self) -> DType:
        return self.type.dtype

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> Any:
        return math.prod(self.shape)

    def __repr__(self) -> str:
        return f"<array {self.type}>"

    def __len__(self) -> Any:
        if not self.shape:
            raise TypeError("an array of no axes has no length")
        return self.shape[0]

    def _refuse_as_value(self, *args: Any, **kwargs: Any) -> Any:
        dtype_of(self)

    __array_ufunc__ = __array__ = __bool__ = __eq__ = __ne__ = __neg__ = _refuse_as_value
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __matmul__ = _refuse_as_value
    __truediv__ = __rtruediv__ = astype = sum = max = min = mean = _refuse_as_value

    def __array_function__(self, function: Any, types: Any, args: Any, kwargs: Any) -> Any:
        return language.overloads.call_function(function, args, kwargs)

    def __iter__(self) -> NoReturn:
        raise TypeError("cannot iterate over an array; loop over range(len(x)) or grid(len(x))")

    @property
    def at(self) -> language.memory.Places:
        """`x.at[...]` is a place in the array: for masks, atomics and views on the device."""
        return language.memory.Places(self)

    def __getitem__(self, key: Any) -> Any:
        return self.at[key].load() if builder().is_on_device else self.at[key].view()

    def __setitem__(self, key: Any, value: Operand | Array) -> None:
        if builder().is_on_device:
            self.at[key].store(value)
        else:
            language.creation.assign_on_host(self.at[key].view(), value)

    def may_overlap(self, other: Array) -> bool:
        """As far as the kernel itself shows; its caller may still pass arrays that overlap."""
        return None in (self.root, other.root) or self.root == other.root

    def padded(self, value: Operand) -> Array:
        """The same array, except that what lies outside it reads as `value`, not as zero."""
        return dataclasses.replace(self, pad=value)

    def _derive(self, op: str, type: ArrayType, shape: Sequence[Integer]) -> Array:
        """The view that `op` makes; its result type is appended."""
        (name,) = builder().emit(f"memref.{op} {type.ir}", results=1)
        block = builder().block
        return dataclasses.replace(self, _name=name, _block=block, type=type, shape=tuple(shape))

    def cast(self, type: ArrayType) -> Array:
        """The same array as a more or less specific type, which is checked at run time."""
        if type == self.type:
            return self
        shape = [
            own if size is None else size for own, size in zip(self.shape, type.shape, strict=True)
        ]
        return self._derive(f"cast {self.ref} : {self.type.ir} to", type, shape)

    @property
    def T(self) -> Array:
        return self.transpose()

    def transpose(self, *axes: Any) -> Array:
        order = read_permutation(unpack(axes) or None, self.ndim)
        if order == tuple(range(self.ndim)):
            return self

        def permute(values: Sequence[Any]) -> tuple[Any, ...]:
            return tuple(values[axis] for axis in order)

        names = [f"d{axis}" for axis in range(self.ndim)]
        op = f"transpose {self.ref} ({join(names)}) -> ({join(permute(names))}) : {self.type.ir} to"
        old = self.type
        new = ArrayType(old.dtype, permute(old.shape), permute(old.strides), old.offset)
        return self._derive(op, new, permute(self.shape))

    def subview(self, subscript: Subscript) -> Array:
        if subscript.has_tiles:
            raise TypeError("a view cannot be indexed by a tile")
        spans = [part if isinstance(part, Span) else Span(part, 1, 1) for part in subscript.parts]
        starts = [as_index(span.start) for span in spans]
        counts, steps = [span.count for span in spans], [span.step for span in spans]
        self._check_known_spans(spans)

        offset = self.type.offset
        for start, stride in zip(known(starts), self.type.strides, strict=True):
            shift = 0 if start == 0 else multiply_extents(start, stride)
            offset = None if offset is None or shift is None else offset + shift
        kept = [axis for axis, part in enumerate(subscript.parts) if isinstance(part, Span)]
        shape = [counts[axis] for axis in kept]
        strides = list(map(multiply_extents, self.type.strides, known(steps)))
        type = ArrayType(self.dtype, known(shape), tuple(strides[axis] for axis in kept), offset)
        place = " ".join(map(_spell_mixed, (starts, counts, steps)))
        view = self._derive(f"subview {self.ref}{place} : {self.type.ir} to", type, shape)

        items = [item for item in subscript.items if isinstance(item, Span | None)]
        return view.reshape([1 if item is None else item.count for item in items])

    def _check_known_spans(self, spans: Sequence[Span]) -> None:
        for axis, (span, size) in enumerate(zip(spans, known(self.shape), strict=True)):
            start, count, step = known([span.start, span.count, span.step])
            ends = [] if start is None or count == 0 else [start]
            if start is not None and count and step is not None:
                ends.append(start + (count - 1) * step)
            if (count or 0) < 0 or any(
                end < 0 or (size is not None and end >= size) for end in ends
            ):
                raise IndexError(f"the view leaves axis {axis} of {self.type}")

    def ravel(self) -> Array:
        return self.reshape(-1)

    def reshape(self, *shape: Any) -> Array:
        """A view, never a copy: axes that merge must be contiguous."""
        new = [as_index(size) for size in unpack(shape)]
        gaps = [axis for axis, size in enumerate(known(new)) if size == -1]
        if len(gaps) > 1 or any(size is not None and size < -1 for size in known(new)):
            raise ValueError(f"cannot reshape to {tuple(new)}")

        # Equal axes at either end stay as they are, so their strides do not matter.
        old, limit = self.shape, min(self.ndim, len(new))
        head = next((at for at in range(limit) if not _is_same(old[at], new[at])), limit)
        if head == len(old) == len(new):
            return self
        if not limit:
            return self._reshape_scalar(new)
        head = min(head, limit - 1)
        limit -= head + 1
        tail = next((at for at in range(limit) if not _is_same(old[~at], new[~at])), limit)
        merged = self._merge(head, self.ndim - tail)
        sizes = new[head : len(new) - tail]
        if gaps:
            others = math.prod(size for at, size in enumerate(sizes) if at != gaps[0] - head)
            whole = merged.shape[head]
            sizes[gaps[0] - head] = whole // others if len(sizes) > 1 else whole
        return merged._split(head, sizes)

    def _reshape_scalar(self, shape: list[Integer]) -> Array:
        """To or from no axes."""
        if any(size not in (1, -1) for size in known([*self.shape, *shape])):
            raise ValueError(f"cannot reshape {self.type} to {tuple(shape)}")
        if self.shape:
            return self.at[(0,) * self.ndim].view()
        ones = (1,) * len(shape)
        type = dataclasses.replace(
            self.type, shape=ones, layout=None if self.type.layout is None else ones
        )
        op = f"expand_shape {self.ref} [] output_shape {_spell_mixed(ones)} : {self.type.ir} into"
        return self._derive(op, type, ones)

    def _regroup(self, op: str, first: int, count: int, shape: Sequence[Integer]) -> Array:
        """Applies `collapse_shape` or `expand_shape`, whose one real group has `count` axes."""
        rank = max(self.ndim, len(shape))
        groups = [[axis] for axis in range(rank)]
        groups[first : first + count] = [list(range(first, first + count))]
        sizes = f" output_shape {_spell_mixed(shape)}" if op == "expand_shape" else ""
        source, type = self, ArrayType(self.dtype, known(shape))
        if self.type.layout is not None:
            # The compiler follows the strides of a view anyway; this spares us inferring them.
            source = self.cast(ArrayType(self.dtype, self.type.shape, (None,) * self.ndim, None))
            type = ArrayType(self.dtype, type.shape, (None,) * len(shape), None)
        return source._derive(
            f"{op} {source.ref} {groups}{sizes} : {source.type.ir} into", type, shape
        )

    def _with_size(self, axis: int, size: int | None) -> Array:
        shape = (*self.type.shape[:axis], size, *self.type.shape[axis + 1 :])
        return self.cast(dataclasses.replace(self.type, shape=shape))

    def _merge(self, first: int, last: int) -> Array:
        if last - first == 1:
            return self
        shape = (*self.shape[:first], math.prod(self.shape[first:last]), *self.shape[last:])
        return self._regroup("collapse_shape", first, last - first, shape)

    def _split(self, axis: int, sizes: list[Integer]) -> Array:
        whole, product = known(self.shape)[axis], multiply_extents(*known(sizes))
        if None not in (whole, product) and whole != product:
            raise ValueError(f"cannot reshape {whole} elements to {tuple(sizes)}")
        source = self._with_size(axis, product)
        if len(sizes) == 1 and (product is not None or _is_same(self.shape[axis], sizes[0])):
            return source
        shape = (*self.shape[:axis], *sizes, *self.shape[axis + 1 :])
        return source._regroup("expand_shape", axis, len(sizes), shape)
