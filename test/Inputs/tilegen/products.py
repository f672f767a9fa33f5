"""Matrix products, alone and in the loops that matrix units pipeline."""

from tilegen.buffers import READ_ONLY, add_argument, observe_unused
from tilegen.builder import rule
from tilegen.floats import convert
from tilegen.grain import TAME, Grain
from tilegen.integers import compute, resize
from tilegen.ir import Type, join
from tilegen.offsets import INDEX, make_offset
from tilegen.rearranging import transpose


def _pick_elements(b):
    """Those of the two factors and the sums."""
    usual = b.pick(("f16 f16 f32", "f16 f16 f32", "bf16 bf16 f32", "i8 i8 i32", "f32 f32 f32"))
    return usual.split()


def _multiply(b, left, right, sums, grain):
    marks, flags = ["", ""], ""
    if not sums.type.is_float:
        marks = [b.pick(("", "", "unsigned ", "signed ")) for _ in marks]
    elif left.type.element == right.type.element == "f32" and b.chance(0.6):
        flags = " {tile.tf32}"
    text = f"tile.dot {marks[0]}{left}, {marks[1]}{right}, {sums}{flags}"
    return b.emit(f"{text} : {left.type}, {right.type} -> {sums.type}", sums.type, grain=grain)


@rule(1.5)
def add_product(b):
    if b.chance(0.5):
        left = b.get_any(least_rank=2)
        kin = "f16 bf16 f32" if left.type.is_float else "i8 i16 i32 i64"
        others = [b.pick((left.type.element, b.pick(kin))) for _ in range(2)]
    else:
        element, *others = _pick_elements(b)
        left = b.get(Type(element, (b.pick((8, 15, 16, 32)), b.pick((8, 16, 17, 32)))))
    *batch, rows, depth = left.type.shape
    widths = [1, 3, 8, 16, *b.sizes]
    columns = b.pick([n for n in widths if n * left.type.count // min(rows, depth) <= 2048] or [1])
    right = b.fit(b.get(Type(others[0], (*batch, depth, columns))))
    sums = b.fit(b.get(Type(others[1], (*batch, rows, columns))))
    grain = sums.grain and TAME * TAME * Grain(depth) + TAME
    if not grain or grain.is_normal_in(sums.type.element):
        b.share(_multiply(b, b.fit(left), right, sums, grain and grain.round_to(sums.type.element)))


def _load_factor(b, type_, axis, trip, trips):
    """A tile that moves along `axis` with the loop, loaded as it is or transposed."""
    shape, is_transposed = type_.shape, b.chance(0.25)
    if is_transposed:
        shape, axis = shape[::-1], 1 - axis
    sizes = [size * (max(trips, 1) if at == axis else 1) for at, size in enumerate(shape)]
    sizes = tuple(max(size + b.pick((0, 0, 0, 0, 16, -16, 8, -3)), 1) for size in sizes)
    buffer = add_argument(b, type_.element, sizes)
    b.launch.roles[buffer.storage] = READ_ONLY
    start = compute(b, "muli", trip, shape[axis])
    if b.chance(0.15):
        start = compute(b, "addi", start, b.pick((-16, -1, 8, 16)))
    across = b.pick((b.index(0), compute(b, "muli", b.pick(b.launch.ids), 16)))
    if b.chance(0.15):
        across = make_offset(b, sizes[1 - axis], shape[1 - axis])
    loaded = Type(type_.element, shape)
    offsets = join((across, start) if axis else (start, across))
    text = f"tile.load {buffer}[{offsets}] : {buffer.type} -> {loaded}"
    factor = b.emit(text, loaded, grain=buffer.storage.grain)
    return transpose(b, factor, [1, 0]) if is_transposed else factor


def _multiply_first(b, factor, element, trip, trips):
    """A factor of the same type that comes from another product, as in attention."""
    type_, depth = factor.type, factor.type.shape[1]
    other = _load_factor(b, Type(type_.element, (depth, depth)), 1, trip, trips)
    grain = factor.grain and TAME * TAME * Grain(depth)
    product = b.fit(_multiply(b, factor, other, b.constant(0, type_.of(element)), grain))
    return (convert if type_.is_float else resize)(b, product, type_.element)


@rule(0.5)
def add_product_loop(b):
    if b.trips * b.launch.programs > 4:
        return
    rows, columns = b.pick((16, 24, 32, 64, 64)), b.pick((8, 16, 24, 32))
    depth, trips = b.pick((8, 16, 16, 32, 32)), b.pick((0, 1, 2, 3, 3, 5, 6))
    left, right, element = _pick_elements(b)
    type_ = Type(element, (rows, columns))
    grain = TAME * TAME * Grain(depth * trips) + TAME if type_.is_float else None
    first = b.constant(0, type_) if b.chance(0.7) else b.fit(b.get(type_))
    bounds = f"{b.index(0)} to {b.number(trips, INDEX)} step {b.index(1)}"
    with b.block(trips) as body:
        trip, sums = b.make_value(INDEX, span=(0, trips)), b.make_value(type_, grain=grain)
        left = _load_factor(b, Type(left, (rows, depth)), 1, trip, trips)
        right = _load_factor(b, Type(right, (depth, columns)), 0, trip, trips)
        if b.chance(0.25):
            left = _multiply_first(b, left, element, trip, trips)
        product = _multiply(b, left, right, sums, grain)
        if b.chance(0.25):
            b.share(trip, b.pick((left, right, sums, product)))
            b.add_statements(2)
            observe_unused(b, body, 1)
        b.end_block("scf.yield", [product])
    result = b.make_like(sums)
    b.add(
        [result], f"scf.for {trip} = {bounds} iter_args({sums} = {first}) -> {type_} {{", body, "}"
    )
    b.share(result)
