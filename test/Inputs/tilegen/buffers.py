"""Memrefs and their contents, and how the programs of a launch share them without a race.

In a launch, each storage has one role. Either it is only read, or it is cut into blocks, of which
each program reads and writes its own. A lone program may do anything.
"""

import math
from dataclasses import dataclass

import numpy as np
from elementwise import DTYPES
from tiletest import At, to_bf16

from tilegen.grain import TAME, Grain
from tilegen.integers import compute
from tilegen.ir import MemRefType, Parameter, Type, Value, join


@dataclass(eq=False)
class Storage:
    # For floats: what is certain of every element, at all times.
    grain: Grain | None
    span: tuple = (0, 8)
    # Whether two arguments cover it from different starts.
    is_staggered: bool = False


@dataclass(eq=False)
class Buffer:
    value: Value
    sizes: tuple
    storage: Storage
    is_argument: bool = False

    def __str__(self):
        return self.value.name

    @property
    def type(self):
        return self.value.type


@dataclass(frozen=True)
class Cut:
    """Along one dimension, a program's block starts at `start + id * step`."""

    step: int
    start: int = 0
    # The axis of the grid that gives the id. None stands for the program's number.
    axis: int | None = None

    def make_start(self, b):
        value = make_program_number(b) if self.axis is None else b.launch.ids[self.axis]
        value = value if self.step == 1 else compute(b, "muli", value, self.step)
        return compute(b, "addi", value, self.start) if self.start else value


# A role is this, or the cuts of some dimensions, by dimension.
READ_ONLY = "read only"


def make_program_number(b):
    number, *others = b.launch.ids
    for id_, extent in zip(others, b.launch.extents[1:], strict=True):
        number = compute(b, "addi", compute(b, "muli", number, extent), id_)
    return number


def pick_cuts(b, extents):
    """Blocks that hold `extents` elements in each dimension."""
    if b.launch.programs <= 1 and b.chance(0.7):
        return {}
    axes = range(len(b.launch.ids))
    if len(axes) > len(extents) or b.chance(0.3):
        axes = [None]
    dimensions = (
        range(len(axes)) if b.chance(0.8) else b.random.sample(range(len(extents)), len(axes))
    )
    return {
        dimension: Cut(extents[dimension] + b.pick((0, 0, 0, 1, 4)), b.pick((0, 0, 0, -1, 2)), axis)
        for dimension, axis in zip(dimensions, axes, strict=True)
    }


def measure(b, extents, cuts):
    """Sizes for a buffer that the blocks about fill."""
    sizes = []
    for dimension, extent in enumerate(extents):
        size = extent * b.pick((1, 1, 2, 3))
        if cut := cuts.get(dimension):
            count = b.launch.programs if cut.axis is None else b.launch.extents[cut.axis]
            size = max(count, 1) * cut.step
        sizes.append(max(size + b.pick((0, 0, 0, 0, 1, 3, 4, 8, -1, -(extent // 2))), 1))
    if sizes and b.chance(0.01):
        sizes[b.between(0, len(sizes) - 1)] = 0
    # All must fit the memory of an IPU's tile.
    while math.prod(sizes) > 6000:
        sizes[sizes.index(max(sizes))] = max(sizes) * 3 // 4
    return tuple(sizes)


def _fill(b, type_, sizes, grain):
    generator, dtype = b.make_numpy_generator(), DTYPES[type_.element]
    if type_.is_float:
        array = generator.integers(-8, 9, sizes) / 2
        if not grain.is_finite:
            special = generator.choice([np.nan, np.inf, -np.inf], sizes)
            array = np.where(generator.random(sizes) < 0.05, special, array)
        return np.array(to_bf16(array) if type_.element == "bf16" else array, dtype)
    if type_.bits == 1:
        return np.array(generator.random(sizes) < 0.6)
    limits = np.iinfo(dtype)
    anything = generator.integers(limits.min, limits.max, sizes, dtype, endpoint=True)
    extremes = generator.choice(np.array([limits.min, limits.max, -1], dtype), sizes)
    small = generator.integers(-3, b.pick((4, 20, 100)), sizes, dtype)
    large = np.where(generator.random(sizes) < 0.8, anything, extremes)
    return np.array(np.where(generator.random(sizes) < b.pick((0, 0.05, 1)), large, small), dtype)


def _pick_type(b, element, sizes):
    share = b.pick((0, 0.5, 1))
    shape = tuple(None if b.chance(share) else size for size in sizes)
    if not sizes or 0 in sizes or b.chance(0.75):
        return MemRefType(element, shape)
    if b.chance(0.5):
        return MemRefType(element, shape, (None,) * len(sizes), b.pick((0, None)))
    # Static strides, in any order, with gaps or backwards.
    dimensions = list(range(len(sizes)))[::-1]
    if b.chance(0.3):
        b.random.shuffle(dimensions)
    strides, stride, offset = [0] * len(sizes), b.pick((1, 1, 2)), b.pick((0, 0, 1, 4))
    for dimension in dimensions:
        strides[dimension] = stride
        if b.chance(0.15):
            strides[dimension] *= -1
            offset += stride * (sizes[dimension] - 1)
        stride = stride * sizes[dimension] + b.pick((0, 0, 1, 4))
    return MemRefType(element, shape, tuple(strides), offset)


def add_argument(b, element, sizes, grain=TAME, tolerance=0, type_=None):
    """A new buffer, which other statements do not see."""
    scalar, type_ = Type(element), type_ or _pick_type(b, element, sizes)
    array = _fill(b, scalar, sizes, grain)
    if type_.strides and None in type_.strides and b.chance(0.5):
        array = np.asfortranarray(array)
    storage = Storage(grain if scalar.is_float else None)
    if array.size and not scalar.is_float:
        storage.span = int(array.min()), int(array.max())
    buffer = Buffer(b.make_value(type_), sizes, storage, is_argument=True)
    start = b.pick((1, 2, 3, 4)) if b.chance(0.12) else 0
    b.case.parameters.append(Parameter(buffer.value, At(array, start), tolerance))
    return buffer


def add_alias(b, buffer, may_stagger):
    """Another argument on the memory of `buffer`."""
    (first,) = [entry for entry in b.case.parameters if entry.value is buffer.value]
    shift = b.pick((1, 4, 16)) if may_stagger and b.chance(0.5) else 0
    buffer.storage.is_staggered |= shift != 0
    alias = Buffer(b.make_value(buffer.type), buffer.sizes, buffer.storage, is_argument=True)
    argument = At(first.argument.array, first.argument.offset + shift)
    b.case.parameters.append(Parameter(alias.value, argument))
    b.buffers.append(alias)
    return alias


def observe(b, value, tolerance=0):
    """Stores all of `value` to an output of its own."""
    type_, launch = value.type, b.launch
    # Slack shows stores past the tile.
    sizes = [
        size + (b.pick((1, 4, size)) if b.chance(0.4 / type_.rank) else 0) for size in type_.shape
    ]
    cuts, indices = {}, [b.index(0)] * type_.rank
    if launch.programs != 1:
        cuts, sizes = {0: Cut(1)}, [max(launch.programs, 1), *sizes]
        indices = [make_program_number(b), *indices]
    grain = value.grain | TAME if value.grain else TAME
    buffer = add_argument(b, type_.element, tuple(sizes), grain, tolerance)
    text = f"tile.store {value}, {buffer}[{join(indices)}] : {type_}, {buffer.type}"
    b.add([], text, has_effect=True)
    if tolerance == 0:
        launch.roles[buffer.storage] = cuts
        b.buffers.append(buffer)


def observe_unused(b, ops, most):
    """Keeps the last results of `ops` alive."""
    unused = [value for op in ops for value in op.results if value.is_free and not value.is_used]
    for value in unused[-most:] if b.launch else ():
        value.is_used = True
        observe(b, value)
