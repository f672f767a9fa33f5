"""Views of buffers, which always fit their sources."""

import math
from dataclasses import replace

from tilegen.buffers import Buffer
from tilegen.ir import MemRefType, join
from tilegen.offsets import INDEX


def _multiply(left, right):
    """As MLIR infers the types of views. None is dynamic."""
    if 0 in (left, right):
        return 0
    return None if None in (left, right) else left * right


def _get_strides(type_):
    if type_.strides is not None:
        return type_.strides
    strides = [1]
    for size in type_.shape[:0:-1]:
        strides.insert(0, _multiply(strides[0], size))
    return tuple(strides)


def _emit(b, text, buffer, type_, sizes):
    return Buffer(b.emit(f"{text} {type_}", type_), tuple(sizes), buffer.storage)


def _take_subview(b, buffer, least_rank):
    source, offset = buffer.type, buffer.type.offset
    starts, shape, sizes, steps, strides = [], [], [], [], []
    for whole, stride in zip(buffer.sizes, _get_strides(source), strict=True):
        start = b.pick((0, 0, min(4, whole - 1), b.between(0, (whole - 1) // 2)))
        steps.append(b.pick((1, 1, 1, 2)))
        most = (whole - start - 1) // steps[-1] + 1
        is_spare = not sizes and len(buffer.sizes) > least_rank
        sizes.append(b.pick((most, 1 if is_spare else most, b.between(1, most))))
        is_static = b.chance(0.6)
        starts.append(start if is_static else b.number(start, INDEX))
        shape.append(sizes[-1] if b.chance(0.6) else b.number(sizes[-1], INDEX))
        strides.append(_multiply(stride, steps[-1]))
        moved = _multiply(stride, start if is_static else None)
        offset = None if None in (offset, moved) else offset + moved
    static = tuple(size if isinstance(size, int) else None for size in shape)
    text = f"memref.subview {buffer}[{join(starts)}] [{join(shape)}] {steps} : {source} to"
    if len(sizes) > least_rank and static[0] == 1 and 1 not in static[1:]:
        static, sizes, strides = static[1:], sizes[1:], strides[1:]
    return _emit(b, text, buffer, MemRefType(source.element, static, tuple(strides), offset), sizes)


def _transpose(b, buffer):
    source = buffer.type
    order = b.random.sample(range(len(buffer.sizes)), len(buffer.sizes))

    def permute(items):
        return tuple(items[dimension] for dimension in order)

    names = [f"d{dimension}" for dimension in range(len(order))]
    text = f"memref.transpose {buffer} ({join(names)}) -> ({join(permute(names))}) : {source} to"
    type_ = replace(source, shape=permute(source.shape), strides=permute(_get_strides(source)))
    return _emit(b, text, buffer, type_, permute(buffer.sizes))


def _cast(b, buffer):
    source = buffer.type
    type_ = replace(source, shape=tuple(b.pick((size, None)) for size in buffer.sizes))
    if b.chance(0.4):
        type_ = replace(type_, strides=(None,) * len(buffer.sizes), offset=None)
    return _emit(b, f"memref.cast {buffer} : {source} to", buffer, type_, buffer.sizes)


def _refold(b, buffer):
    """Collapses all dimensions, and expands them to the sizes in another order."""
    source, count = buffer.type, math.prod(buffer.sizes)
    if source.strides is not None or len(buffer.sizes) < 2:
        return buffer
    is_static, group = None not in source.shape, list(range(len(buffer.sizes)))
    flat = MemRefType(source.element, (count if is_static else None,))
    line = _emit(
        b, f"memref.collapse_shape {buffer} [{group}] : {source} into", buffer, flat, [count]
    )
    sizes = b.random.sample(buffer.sizes, len(group))
    shape = tuple(sizes if is_static else [None, *sizes[1:]])
    given = sizes if is_static else [b.number(sizes[0], INDEX), *sizes[1:]]
    text = f"memref.expand_shape {line} [{group}] output_shape [{join(given)}] : {flat} into"
    return _emit(b, text, buffer, MemRefType(source.element, shape), sizes)


def make_view(b, buffer, least_rank):
    """It is made on the host or on the device."""
    if not buffer.sizes or 0 in buffer.sizes:
        return buffer
    device = b.ops
    if b.chance(0.5):
        b.ops = b.launch.host
    for _ in range(b.pick((1, 1, 2))):
        if b.chance(0.45):
            buffer = _take_subview(b, buffer, max(least_rank, 1))
        else:
            buffer = b.pick((_transpose, _cast, _refold))(b, buffer)
    b.ops = device
    return buffer
