"""Ops that read and write memory."""

import math
from dataclasses import dataclass, replace

from tilegen.buffers import READ_ONLY, add_alias, add_argument, measure, observe, pick_cuts
from tilegen.builder import FLOATS, INTEGERS, rule, source
from tilegen.combining import pick_kind
from tilegen.floats import make_signs
from tilegen.grain import TAME, Grain
from tilegen.integers import compute, count_along
from tilegen.ir import Type, join, join_types
from tilegen.offsets import INDEX, make_indices, make_offset, make_run
from tilegen.views import make_view


@dataclass
class Place:
    """Where one op may access a tile."""

    buffer: object
    cuts: dict
    shape: tuple

    def write_block(self, b):
        extents = _pad_shape(self.shape, len(self.buffer.sizes))
        offsets = [
            self.cuts[dimension].make_start(b) if dimension in self.cuts else make_offset(b, *pair)
            for dimension, pair in enumerate(zip(self.buffer.sizes, extents, strict=True))
        ]
        return f"{self.buffer}[{join(offsets)}]"

    def write_indexed(self, b, must_differ):
        """The operands and their types. With `must_differ`, no two elements share an address."""
        indices = []
        for dimension, size in enumerate(self.buffer.sizes):
            axis = dimension - len(self.buffer.sizes) + len(self.shape)
            if dimension in self.cuts:
                index = self.cuts[dimension].make_start(b)
                if axis >= 0:
                    run = count_along(b, Type("index", self.shape), axis)
                    index = compute(b, "addi", b.splat(index, self.shape), run)
            elif must_differ and axis >= 0:
                index = make_run(b, size, self.shape, axis)
            else:
                index = make_indices(b, size, self.shape)
            indices.append(index)
        return f"{self.buffer}[{join(indices)}]", f"{self.buffer.type}[{join_types(indices)}]"


def _pad_shape(shape, rank):
    return (1,) * (rank - len(shape)) + shape


def _find_role(b, buffer, type_, writes):
    """The role that an access would need `buffer` to have, or None if it cannot."""
    if buffer.type.element != type_.element or len(buffer.sizes) < type_.rank:
        return None
    extents = _pad_shape(type_.shape, len(buffer.sizes))
    if math.prod(map(min, extents, buffer.sizes)) * 4 < type_.count:
        return None
    if b.launch.programs <= 1:
        return {}
    role = b.launch.roles.get(buffer.storage)
    if role is None and (writes or b.chance(0.3)) and extents and not buffer.storage.is_staggered:
        return pick_cuts(b, extents)
    if role in (None, READ_ONLY):
        return None if writes else READ_ONLY
    return role if all(extents[dimension] <= cut.step for dimension, cut in role.items()) else None


def find_place(b, type_, writes):
    options = [(buffer, _find_role(b, buffer, type_, writes)) for buffer in b.buffers]
    options = [option for option in options if option[1] is not None]
    if options and b.chance(0.7):
        buffer, role = b.pick(options)
        if buffer.is_argument and b.chance(0.25):
            buffer = add_alias(b, buffer, may_stagger=role in ({}, READ_ONLY))
    else:
        extents = _pad_shape(type_.shape, max(type_.rank + b.pick((0, 0, 0, 1, 1, 2)), 1))
        role = pick_cuts(b, extents) if writes or b.chance(0.5) else READ_ONLY
        grain = replace(TAME, is_finite=b.chance(0.85))
        sizes = measure(b, extents, {} if role == READ_ONLY else role)
        buffer = add_argument(b, type_.element, sizes, grain)
        b.buffers.append(buffer)
    b.launch.roles[buffer.storage] = role
    cuts = {} if role == READ_ONLY else role
    if not cuts and b.chance(0.2):
        buffer = make_view(b, buffer, type_.rank)
    return Place(buffer, cuts, type_.shape)


def _write_mask(b, type_, probability):
    return f" mask {b.get(type_.of('i1'))}" if b.chance(probability) else ""


def _read(b, text, types, type_, buffer):
    grain = buffer.storage.grain
    if b.chance(0.35):
        pad = b.get(type_.scalar)
        text, grain = f"{text} pad {pad}", grain and grain | pad.grain
    return b.emit(f"{text} : {types} -> {type_}", type_, grain=grain, span=buffer.storage.span)


@source(12)
def make_by_loading(b, type_):
    mask = _write_mask(b, type_, 0.2 * (type_.bits > 1))
    place = find_place(b, type_, writes=False)
    text = f"tile.{'masked_' * bool(mask)}load {place.write_block(b)}{mask}"
    return _read(b, text, place.buffer.type, type_, place.buffer)


def _pick_type(b):
    if b.chance(0.6) and (tiles := [value.type for value in b.pool if value.type.shape]):
        return b.pick(tiles)
    return Type(b.pick(b.elements), b.pick_shape())


@rule(4)
def add_load(b):
    b.share(make_by_loading(b, _pick_type(b)))


@rule(3)
def add_gather(b):
    type_ = _pick_type(b)
    place = find_place(b, type_, writes=False)
    if not place.cuts and b.chance(0.4):
        place.buffer = add_argument(b, type_.element, measure(b, b.pick_shape(b.between(0, 2)), {}))
    operands, types = place.write_indexed(b, must_differ=False)
    text = f"tile.gather {operands}{_write_mask(b, type_, 0.4)}"
    b.share(_read(b, text, types, type_, place.buffer))


@rule(5)
def add_store(b):
    value = b.get_any()
    type_ = value.type
    place = find_place(b, type_, writes=True)
    value, mask = b.fit(value, place.buffer.storage.grain), _write_mask(b, type_, 0.25)
    text = f"tile.{'masked_' * bool(mask)}store {value}, {place.write_block(b)}{mask}"
    b.add([], f"{text} : {type_}, {place.buffer.type}", has_effect=True)
    if b.chance(0.3):
        # Reads it back at once, which other threads may have to do.
        if not place.cuts and b.chance(0.5):
            place.shape = type_.shape[::-1]
        type_ = Type(type_.element, place.shape)
        b.share(
            _read(b, f"tile.load {place.write_block(b)}", place.buffer.type, type_, place.buffer)
        )


@rule(2)
def add_scatter(b):
    value = b.get_any()
    type_, repeats = value.type, b.chance(0.25)
    place = find_place(b, type_, writes=True)
    if repeats:
        # It does not matter which of equal values is kept.
        value = b.splat(b.get(type_.scalar), type_.shape)
    value = b.fit(value, place.buffer.storage.grain)
    operands, types = place.write_indexed(b, must_differ=not repeats)
    text = f"tile.scatter {value}, {operands}{_write_mask(b, type_, 0.4)} : {type_}, {types}"
    b.add([], text, has_effect=True)


def _emit_atomic(b, name, values, place, must_differ):
    type_ = values[0].type
    b.case.atomic_bits = max(b.case.atomic_bits, type_.bits)
    ordering = b.pick(("", "", "", "", " acquire", " release", " acq_rel"))
    operands, types = place.write_indexed(b, must_differ)
    text = f"{name}{ordering} {join(values)}, {operands}{_write_mask(b, type_, 0.3)}"
    old = b.make_value(type_, grain=place.buffer.storage.grain)
    b.add([old], f"{text} : {type_}, {types}", has_effect=True)
    return old


@rule(1.2)
def add_private_atomic(b):
    """No other element goes to the same place, so the old values are certain."""
    value = b.fit(b.get_any(INTEGERS[1:-1] + FLOATS))
    place = find_place(b, value.type, writes=True)
    kind = b.pick((pick_kind(b, value.type), pick_kind(b, value.type), "exchange", "cas"))
    if value.type.is_float and kind in ("add", "mul"):
        kind = "exchange"
    if kind == "cas":
        # The sign of a zero in memory is not certain.
        expected = b.get(value.type)
        values = [make_signs(b, expected) if value.type.is_float else expected, value]
        b.share(_emit_atomic(b, "tile.atomic_cas", values, place, must_differ=True))
    else:
        b.share(_emit_atomic(b, f"tile.atomic {kind}", [value], place, must_differ=True))


@rule(1.2)
def add_shared_atomic(b):
    """All programs update one output, in any order."""
    value = b.fit(b.get_any(INTEGERS[1:-1] + FLOATS))
    type_, kind = value.type, pick_kind(b, value.type)
    updates = Grain(b.launch.programs * b.trips * type_.count + 1)
    if type_.is_float and kind == "add" and not (TAME * updates).is_exact_in(type_.element):
        kind = "mul"
    if type_.is_float and kind == "mul":
        value = make_signs(b, value)
    buffer = add_argument(b, type_.element, measure(b, b.pick_shape(b.between(0, 2)), {}))
    _emit_atomic(b, f"tile.atomic {kind}", [value], Place(buffer, {}, type_.shape), False)


@rule(0.4)
def add_wild_gather(b):
    """An unspecified index gives an unspecified value, but the access stays checked."""
    value = b.get_any(INTEGERS[1:])
    name = b.pick("divsi divui remsi remui shli shrsi shrui ceildivsi")
    index = b.apply(f"arith.{name}", value, b.get(value.type))
    buffer, type_ = add_argument(b, "i32", (b.pick(b.sizes),)), value.type.of("i32")
    text = f"tile.gather {buffer}[{index}] : {buffer.type}[{index.type}] -> {type_}"
    observe(b, b.emit(text, type_), tolerance=None)


@rule(1, on_host=True)
def add_dimension(b):
    if buffers := [buffer for buffer in b.buffers if buffer.sizes]:
        buffer = b.pick(buffers)
        dimension = b.between(0, len(buffer.sizes) - 1)
        text = f"memref.dim {buffer}, {b.index(dimension)} : {buffer.type}"
        b.share(b.emit(text, INDEX, span=(buffer.sizes[dimension],) * 2))
