"""What a `for` statement can loop over: ranges, blocks and grids."""

from __future__ import annotations

import contextlib
import dataclasses
import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from .arithmetic import cdiv, maximum, where
from .dtypes import index
from .indexing import Integer, as_index, index_names
from .ir import MAX_OPS, Block, builder, join
from .shapes import unpack
from .tiles import Tile, static_int

T = TypeVar("T")

_MAX_GRID_AXES = 3
_OCCUPANCY_GOALS = ("max", "relaxed", "auto")


@dataclass(frozen=True, eq=False)
class Range:
    """`range` with run-time bounds. A loop's variable is `item` of each of its numbers."""

    start: Integer
    stop: Integer
    step: Integer
    item: Callable[[Any], Any] = lambda number: number

    @classmethod
    def of(cls, value: Any) -> Range:
        if isinstance(value, Range):
            return value
        if isinstance(value, range):
            return cls(value.start, value.stop, value.step)
        return cls(0, as_index(value), 1)

    @property
    def count(self) -> Integer:
        """The length; zero or less if the range is empty."""
        count: Integer = cdiv(self.stop - self.start, self.step)
        return where(self.step == 0, 0, count) if isinstance(self.step, Tile) else count

    def ascending(self) -> Range:
        """The same items, from a range whose step is not negative."""
        is_backward = self.step < 0
        if is_backward is False:
            return self

        def mirror(number: Any) -> Any:
            return -number if is_backward is True else where(is_backward, -number, number)

        bounds = mirror(self.start), mirror(self.stop), mirror(self.step)
        return Range(*bounds, lambda number: self.item(mirror(number)))

    def reversed(self) -> Range:
        last = self.start + (self.count - 1) * self.step
        return Range(0, self.count, 1, lambda number: self.item(last - number * self.step))

    def enumerated(self, first: Integer) -> Range:
        def item(number: Any) -> tuple[Any, Any]:
            return first + number, self.item(self.start + number * self.step)

        return Range(0, self.count, 1, item)

    def in_blocks(self, size: Any) -> Range:
        size = static_int(size, "the size of a block")
        if size < 1:
            raise ValueError(f"the size of a block must be positive, got {size}")
        if type(self.step) is not int or self.step != 1:
            raise ValueError("only a range with the step 1 can be cut into blocks")
        return dataclasses.replace(self, step=size, item=lambda at: slice(at, at + size))

    def __iter__(self) -> Iterator[Any]:
        for number in range(static_int(self.count, "the length of a range that is unrolled")):
            yield self.item(self.start + number * self.step)


def make_range(*arguments: Any) -> range | Range:
    """`range` in a kernel."""
    bounds = list(map(as_index, arguments))
    if not 1 <= len(bounds) <= 3 or not any(isinstance(bound, Tile) for bound in bounds):
        return range(*bounds)
    start, stop, step = ([0, *bounds, 1] if len(bounds) == 1 else [*bounds, 1])[:3]
    if isinstance(step, int) and step == 0:
        raise ValueError("the step of a range cannot be zero")
    return Range(start, stop, step)


def blocks(extent: Any, size: int) -> Iterable[Any]:
    """The slices of `size` elements that cover `extent`, a number or a range, one after another.

    The last one may hang over the end.
    """
    return Range.of(extent).in_blocks(size)


def limited(items: Iterable[T]) -> Iterator[T]:
    """The items of a loop that runs at compile time."""
    iterator = iter(items)
    yield from itertools.islice(iterator, MAX_OPS)
    for _ in iterator:
        raise ValueError(f"this loop runs at compile time, and more than {MAX_OPS} times")


def unroll(items: Iterable[T]) -> tuple[T, ...]:
    """Makes a loop run at compile time, so that its variable is a constant in each trip."""
    return tuple(limited(items))


@dataclass(frozen=True)
class Grid:
    axes: Sequence[Range]
    clauses: str

    def __iter__(self) -> Iterator[Any]:
        raise TypeError("a grid can only be the direct subject of a `for` statement in a kernel")

    @contextlib.contextmanager
    def launch(self) -> Iterator[Any]:
        """Builds a launch, and gives the value of the loop's variable in its body."""
        if builder().is_on_device:
            raise TypeError("a grid cannot be inside another; loop over range(...) or blocks(...)")
        # The dialect's first id varies fastest; its last one stands for all remaining axes.
        counts = [axis.count for axis in reversed(self.axes)]
        extents, rest = counts[: _MAX_GRID_AXES - 1], counts[_MAX_GRID_AXES - 1 :]
        if rest:
            extents.append(math.prod(maximum(n, 0) for n in rest) if len(rest) > 1 else rest[0])
        names = [builder().new_name() for _ in extents]
        body = Block(is_launch=True)
        builder().emit(
            f"tile.launch ({join(names)}) in ({index_names(extents)})", self.clauses, body
        )
        with builder().inside(body):
            ids = [Tile(name, index, ()) for name in names]
            for count in rest[:-1]:
                ids[-1:] = ids[-1] % count, ids[-1] // count
            pairs = zip(self.axes, reversed(ids), strict=True)
            items = tuple(axis.item(axis.start + number * axis.step) for axis, number in pairs)
            yield items if len(items) > 1 else items[0]


def grid(
    *extents: Any,
    block: int | Sequence[int | None] | None = None,
    threads: int | None = None,
    occupancy: int | str | None = None,
) -> Grid:
    """A loop over this is a launch: its body runs on the device, once for each point, in any order.

    Each extent is a number or a range; the last varies fastest. Along an axis with a `block` size
    the loop's variable is a slice, as from `blocks`. `threads` and `occupancy` affect only speed.
    """
    if not (extents := unpack(extents)):
        raise TypeError("a grid needs at least one extent")
    sizes = block if isinstance(block, Sequence) else [block] * len(extents)
    if len(sizes) != len(extents):
        raise ValueError(f"the grid has {len(extents)} axes, but `block` has {len(sizes)}")
    axes = [
        Range.of(extent) if size is None else Range.of(extent).in_blocks(size)
        for extent, size in zip(extents, sizes, strict=True)
    ]
    clauses = []
    if (threads := builder().threads or threads) is not None:
        clauses.append(f"threads({static_int(threads, 'the number of threads')})")
    if isinstance(occupancy, str) and occupancy not in _OCCUPANCY_GOALS:
        raise ValueError(f"unknown occupancy {occupancy!r}; expected {join(_OCCUPANCY_GOALS)}")
    if occupancy is not None:
        goal = occupancy if isinstance(occupancy, str) else static_int(occupancy, "the occupancy")
        clauses.append(f"occupancy({goal})")
    return Grid(axes, " ".join(clauses))
