"""The host code of a generated program."""

import math

# The modules of rules register them.
from tilegen import accesses, combining, floats, products, rearranging  # noqa: F401
from tilegen.buffers import Buffer, Storage, add_argument, observe_unused
from tilegen.builder import Builder, Launch
from tilegen.control import add_call_or_region, add_for, add_if
from tilegen.grain import TAME
from tilegen.ir import MemRefType, Type, join
from tilegen.offsets import INDEX


def _pick_extents(b):
    if b.chance(0.02):
        return [b.pick((0, -1))]
    return b.pick(([1], [1], [1], [1], [2], [2], [3], [3], [5], [2, 2], [3, 2], [1, 3], [2, 1, 2]))


def _add_launch(b):
    b.add_statements(b.pick((0, 0, 0, 0, 0, 1, 2)))
    extents = _pick_extents(b)
    text = f"({join(b.number(extent, INDEX) for extent in extents)})"
    if b.chance(0.6):
        counts = (1, 5, 32, 32, 33, 48, 64, 64, 96, 128, 128, 256)
        # The time to compile grows with the elements of a thread.
        text += f" threads({b.pick([n for n in counts if n * 16 >= b.max_elements])})"
    if b.chance(0.1):
        text += f" occupancy({b.pick('max relaxed auto 2')})"
    ids = [b.make_value(INDEX, span=(0, max(extent - 1, 0))) for extent in extents]
    b.launch = Launch(extents, ids, b.ops)
    with b.block() as body:
        b.share(*ids)
        b.add_statements(12)
        observe_unused(b, body, 3)
    b.launch = None
    b.add([], f"tile.launch ({join(ids)}) in {text} {{", body, "}")


def _add_temporary(b):
    """A buffer of the host's own, which a launch fills."""
    sizes = tuple(b.random.choices(b.sizes[:3], k=b.between(1, 2)))
    if math.prod(sizes) > 1024:
        sizes = sizes[1:]
    tile = Type(b.pick(b.elements), sizes)
    type_ = MemRefType(tile.element, tuple(b.pick((size, None)) for size in sizes))
    dynamic = [
        b.number(size, INDEX) for size, known in zip(sizes, type_.shape, strict=True) if not known
    ]
    value = b.emit(f"memref.alloc({join(dynamic)}) : {type_}", type_)
    with b.block() as body:
        text = f"tile.store {b.constant(1, tile)}, {value}[{join([b.index(0)] * tile.rank)}]"
        b.add([], f"{text} : {tile}, {type_}", is_pinned=True)
    b.add(
        [], f"tile.launch ({b.make_value(INDEX)}) in ({b.index(1)}) {{", body, "}", is_pinned=True
    )
    b.buffers.append(Buffer(value, sizes, Storage(TAME if tile.is_float else None)))
    return value


def _add_choice(b):
    """One of two arguments, chosen on the host."""
    sizes = tuple(b.random.choices(b.sizes[:3], k=1))
    first = add_argument(b, b.pick(b.elements), sizes)
    second = add_argument(b, first.type.element, sizes, type_=first.type)
    text = f"arith.select {b.get(Type('i1'))}, {first}, {second} : {first.type}"
    b.buffers.append(Buffer(b.emit(text, first.type), sizes, first.storage))


def generate(seed):
    b = Builder(seed)
    temporary = _add_temporary(b) if b.chance(0.03) else None
    if b.chance(0.03):
        _add_choice(b)
    for _ in range(2 if b.chance(0.06) else 1):
        b.max_values += len(b.case.values)
        if b.chance(0.06):
            b.pick((add_for, add_for, add_if, add_call_or_region))(b, fill=_add_launch)
        else:
            _add_launch(b)
    if temporary:
        b.add([], f"memref.dealloc {temporary} : {temporary.type}", has_effect=True)
    return b.case.with_ops(b.case.ops)
