"""Ops that move the elements of tiles."""

from tilegen.builder import rule, source
from tilegen.ir import Type, join, join_types
from tilegen.offsets import make_offset


def transpose(b, value, permutation):
    type_ = Type(value.type.element, tuple(value.type.shape[axis] for axis in permutation))
    return b.emit_like(
        f"tile.transpose {value} {permutation} : {value.type} -> {type_}", value, type_
    )


def reshape(b, value, shape):
    type_ = Type(value.type.element, tuple(shape))
    return b.emit_like(f"tile.reshape {value} : {value.type} -> {type_}", value, type_)


def _place_part(b, whole, part):
    """The offsets and strides of a `slice` or an `update`."""
    strides = [b.pick((1, 1, 1, 2, 3)) if b.chance(0.5) else 1 for _ in part.shape]
    extents = [(size - 1) * stride + 1 for size, stride in zip(part.shape, strides, strict=True)]
    extents = [1] * (whole.rank - part.rank) + extents
    offsets = [make_offset(b, *pair) for pair in zip(whole.shape, extents, strict=True)]
    return f"[{join(offsets)}]" + (f" strides {strides}" if max(strides, default=1) > 1 else "")


def _pick_part(b, whole):
    sizes = whole.shape[b.pick((0, 0, 0, b.between(0, whole.rank))) :]
    shape = [b.pick((size, size, 1, (size + 1) // 2, b.between(1, size + 1))) for size in sizes]
    return Type(whole.element, tuple(shape))


def _slice(b, whole, type_):
    text, grain = f"tile.slice {whole}{_place_part(b, whole.type, type_)}", whole.grain
    if b.chance(0.4):
        pad = b.get(type_.scalar)
        text, grain = f"{text} pad {pad}", grain and grain | pad.grain
    return b.emit(f"{text} : {whole.type} -> {type_}", type_, grain=grain, span=whole.span)


@source(5)
def make_by_broadcast(b, type_):
    if not type_.shape:
        return None
    axes = b.random.sample(range(type_.rank), b.between(0, type_.rank - 1))
    if b.chance(0.7):
        axes.sort()
    shape = tuple(type_.shape[axis] if b.chance(0.9) else 1 for axis in axes)
    value = b.get(Type(type_.element, shape))
    dims = f" dims {axes}" if axes else ""
    return b.emit_like(f"tile.broadcast {value}{dims} : {value.type} -> {type_}", value, type_)


@source(3)
def make_by_moving(b, type_):
    value = b.find(
        lambda other: other.element == type_.element and other.rank >= max(type_.rank, 1)
    )
    if not value:
        return None
    if type_.shape and value.type.count == type_.count:
        return reshape(b, value, type_.shape)
    return _slice(b, value, type_)


@rule(2)
def add_broadcast(b):
    value = b.get_any()
    shape, axes = list(value.type.shape), list(range(value.type.rank))
    size = b.pick([1, *(s for s in (2, 3, *b.sizes) if s * value.type.count <= b.max_elements)])
    if 1 in shape and b.chance(0.5):
        shape[shape.index(1)] = size
    elif len(shape) < 5:
        new = b.between(0, len(shape))
        shape.insert(new, size)
        axes = [axis + (axis >= new) for axis in axes]
    type_, dims = Type(value.type.element, tuple(shape)), f" dims {axes}" if axes else ""
    b.share(b.emit_like(f"tile.broadcast {value}{dims} : {value.type} -> {type_}", value, type_))


@rule(3)
def add_transpose(b):
    value = b.get_any(least_rank=2)
    axes = list(range(value.type.rank))
    b.share(transpose(b, value, axes[::-1] if b.chance(0.5) else b.random.sample(axes, len(axes))))


@rule(2)
def add_reshape(b):
    value = b.get_any(least_rank=1)
    shape, rest = [], value.type.count
    for _ in range(b.pick((0, 1, 1, 2, 3))):
        shape.append(b.pick([size for size in range(1, rest + 1) if rest % size == 0]))
        rest //= shape[-1]
    b.share(reshape(b, value, [*shape, rest]))


@rule(2)
def add_slice(b):
    whole = b.get_any(least_rank=1)
    b.share(_slice(b, whole, _pick_part(b, whole.type)))


@rule(2)
def add_update(b):
    whole = b.get_any(least_rank=1)
    part = b.get(_pick_part(b, whole.type))
    place = _place_part(b, whole.type, part.type)
    text = f"tile.update {part}, {whole}{place} : {part.type}, {whole.type}"
    b.share(b.emit(text, whole.type, grain=whole.grain and whole.grain | part.grain))


@rule(1.5)
def add_concatenation(b):
    first = b.get_any(least_rank=1)
    if first.type.count > b.max_elements:
        return
    axis, shape = b.between(0, first.type.rank - 1), first.type.shape

    def with_size(size):
        return Type(first.type.element, (*shape[:axis], size, *shape[axis + 1 :]))

    sizes = [b.pick((shape[axis], b.between(1, shape[axis]))) for _ in range(b.pick((0, 1, 1, 2)))]
    values, grain = [first, *(b.get(with_size(size)) for size in sizes)], first.grain
    b.random.shuffle(values)
    for value in values:
        grain = grain and grain | value.grain
    type_ = with_size(shape[axis] + sum(sizes))
    text = f"tile.concatenate {join(values)} axis {axis} : {join_types(values)} -> {type_}"
    b.share(b.emit(text, type_, grain=grain))
