"""Offsets and indices that fall mostly inside a dimension, often on its ends, and now and then far off."""

from tilegen.integers import compute, confine, count_along, resize
from tilegen.ir import Type

INDEX = Type("index")


def make_offset(b, size, extent):
    """Where `extent` elements start in a dimension of `size`."""
    room = max(size - extent, 0)
    kind = b.random.random()
    if kind < 0.3:
        return b.index(0)
    if kind < 0.45:
        return b.number(b.pick((room, b.between(0, room), b.between(0, room) // 4 * 4)), INDEX)
    if kind < 0.57:
        return b.number(b.pick((-1, -4, 1 - extent, room + 1, room + 4, size - 1)), INDEX)
    if kind < 0.6:
        far = b.pick((2**31, 2**32, -(2**32), 2**63, 2**62, 2**61)) + b.between(-extent, extent)
        return b.number(far, INDEX)
    value = b.find(lambda type_: not type_.shape and not type_.is_float) or b.pick(b.launch.ids)
    if b.chance(0.4):
        value = compute(b, "muli", resize(b, value, "index"), b.pick((extent, extent, 2, 4)))
    least, greatest = value.span
    if least < -extent or greatest > size or b.chance(0.2):
        value = confine(b, value, room + 1)
    return resize(b, value, "index")


def make_indices(b, size, shape):
    """For a gather: a tile, or a scalar that serves all its positions."""
    if not shape or b.chance(0.25):
        return make_offset(b, size, 1)
    value = b.chance(0.6) and b.find(lambda type_: type_.shape == shape and not type_.is_float)
    if not value:
        axis = b.pick((len(shape) - 1, b.between(0, len(shape) - 1)))
        return make_run(b, size, shape, axis)
    if value.type.bits == 1:
        value = resize(b, value, "i32")
    return confine(b, value, size) if b.chance(0.7) else value


def make_run(b, size, shape, axis):
    """Indices that all differ along `axis`."""
    type_ = Type(b.pick("i16 i32 i32 i64 index"), shape)
    step = b.pick((1, 1, 1, 1, -1, 2, 3))
    extent = (shape[axis] - 1) * abs(step) + 1
    run = count_along(b, type_, axis)
    if step != 1:
        run = compute(b, "addi", compute(b, "muli", run, step), extent - 1 if step < 0 else 0)
    start = resize(b, make_offset(b, size, extent), type_.element)
    return compute(b, "addi", run, b.splat(start, shape))
