"""Elementwise ops on integers, and the patterns from which programs compute indices."""

import operator

from tilegen.builder import INTEGERS, rule, source
from tilegen.ir import Type, join

PREDICATES = "eq ne slt sle sgt sge ult ule ugt uge"

# What each op does to numbers that are not negative, which is enough to guess a span.
_MODELS = {
    "addi": operator.add,
    "subi": operator.sub,
    "muli": operator.mul,
    "andi": operator.and_,
    "ori": operator.or_,
    "xori": operator.xor,
    "shli": lambda left, right: left << right % 64,
    **dict.fromkeys(("shrsi", "shrui"), lambda left, right: left >> right % 64),
    **dict.fromkeys(("minsi", "minui"), min),
    **dict.fromkeys(("maxsi", "maxui"), max),
    **dict.fromkeys(("remsi", "remui"), lambda left, right: left % (right or 1)),
    **dict.fromkeys(("divsi", "divui", "floordivsi"), lambda left, right: left // (right or 1)),
    **dict.fromkeys(("ceildivsi", "ceildivui"), lambda left, right: -(-left // (right or 1))),
}


def compute(b, name, left, right):
    """An op of `_MODELS`. An `int` on the right is a constant."""
    type_ = left.type
    right = b.constant(right, type_) if isinstance(right, int) else right
    least, greatest = left.span
    samples = {greatest, *range(least, min(greatest, least + 130))}
    results = [type_.wrap(_MODELS[name](x, y)) for x in samples for y in right.span]
    # The language ignores these flags.
    flags = ""
    if name in ("addi", "subi", "muli", "shli") and b.chance(0.1):
        flags = f" overflow<{b.pick('nsw nuw')}>"
    text = f"arith.{name} {left}, {right}{flags} : {type_}"
    return b.emit(text, type_, span=(min(results), max(results)))


def resize(b, value, element):
    """`value` as integers of another type."""
    old, new = value.type, value.type.of(element)
    if old == new:
        return value
    if "index" in (old.element, element):
        name = b.pick("index_cast index_cast index_castui")
    else:
        name = "trunci" if new.bits < old.bits else b.pick("extsi extsi extui")
    return b.emit_like(f"arith.{name} {value} : {old} to {new}", value, new)


def count_along(b, type_, axis):
    """Each element's position along one axis."""
    line = Type(type_.element, (type_.shape[axis],))
    iota = b.emit(f"tile.iota : {line}", line, span=(0, line.count - 1))
    if type_ == line:
        return iota
    return b.emit_like(f"tile.broadcast {iota} dims [{axis}] : {line} -> {type_}", iota, type_)


def confine(b, value, size):
    """A function of `value` that lies about between 0 and `size`, and may just leave it."""
    limit = max(size + b.pick((-1, 0, 0, 1)), 1)
    if value.type.wrap(limit) != limit:
        return value
    match b.pick("remsi remui andi clamp shift"):
        case "andi":
            return compute(b, "andi", value, limit - 1)
        case "clamp":
            value = compute(b, "maxsi", value, b.pick((-1, 0, 0)))
            return compute(b, "minsi", value, limit - 1)
        case "shift":
            least, greatest = value.span
            return compute(b, "subi", value, b.pick((least, least + 1, greatest - limit + 1)))
        case name:
            return compute(b, name, value, limit)


def _get_second(b, left):
    if b.chance(0.5):
        return b.get(left.type)
    return b.number(b.pick_integer(left.type, left.span), left.type)


@source(3, on_host=True)
def make_number(b, type_):
    return None if type_.is_float else b.number(b.pick_integer(type_), type_)


@source(4)
def make_positions(b, type_):
    if type_.is_float or not type_.shape:
        return None
    value = count_along(b, type_, b.between(0, type_.rank - 1))
    if b.chance(0.3):
        value = compute(b, "muli", value, b.pick((-1, 2, 3, 4, 64)))
    if b.chance(0.6):
        value = compute(b, "addi", value, b.splat(b.get(type_.scalar), type_.shape))
    return value


@source(0.7)
def make_table(b, type_):
    if type_.rank != 1 or type_.count > 128:
        return None
    numbers = [b.between(-4, 4) for _ in range(type_.count)]
    text = f"arith.constant dense<[{join(map(type_.spell, numbers))}]> : {type_}"
    return b.emit_like(text, b.constant(4, type_.scalar), type_)


@source(6, on_host=True)
def make_by_resizing(b, type_):
    if type_.is_float or type_.bits == 1:
        return None
    value = b.find(lambda other: other.shape == type_.shape and not other.is_float)
    return value and resize(b, value, type_.element)


@source(30, on_host=True)
def make_condition(b, type_):
    if type_.element != "i1":
        return None
    left = b.find(
        lambda other: other.shape == type_.shape and other.bits > 1 and not other.is_float
    )
    if not left or b.chance(0.3):
        left = b.get(type_.of(b.pick("i32 index")))
    return b.compare(b.pick(PREDICATES), left, _get_second(b, left))


@rule(7, on_host=True)
def add_binary(b):
    left = b.get_any(INTEGERS)
    name = b.pick("addi addi subi muli muli andi ori xori minsi minui maxsi maxui")
    operands = [left, _get_second(b, left)]
    b.share(compute(b, name, *(operands if b.chance(0.8) else reversed(operands))))


@rule(3, on_host=True)
def add_division(b):
    left = b.get_any(INTEGERS[1:])
    type_ = left.type
    if b.chance(0.7):
        right = b.number(b.pick_integer(type_, left.span) or 6, type_)
    else:
        right = b.get(type_)
        is_zero = b.compare("eq", right, b.constant(0, type_))
        right = b.select(is_zero, b.constant(1, type_), right)
    name = b.pick("divsi divui remsi remui ceildivsi ceildivui floordivsi")
    b.share(compute(b, name, left, right))


@rule(2, on_host=True)
def add_shift(b):
    left = b.get_any(INTEGERS[1:])
    most = left.type.bits - 1
    right = b.pick((1, 2, 3, most, b.between(0, most)))
    if b.chance(0.3):
        right = compute(b, "andi", b.get(left.type), most)
    b.share(compute(b, b.pick("shli shrsi shrui"), left, right))


@rule(3, on_host=True)
def add_comparison(b):
    """With a constant at the edge of the span, where a wrong range would fold it."""
    left = b.get_any(INTEGERS)
    right = b.constant(b.pick(left.span) + b.between(-1, 1), left.type)
    b.share(b.compare(b.pick(PREDICATES), left, right))


@rule(2, on_host=True)
def add_confinement(b):
    b.share(confine(b, b.get_any(INTEGERS[1:]), b.pick(b.sizes)))


@rule(2, on_host=True)
def add_resizing(b):
    b.share(resize(b, b.get_any(INTEGERS), b.pick(INTEGERS)))


@rule(2, on_host=True)
def add_select(b):
    yes = b.get_any()
    condition = b.get(yes.type.of("i1") if b.chance(0.8) else Type("i1"))
    b.share(b.select(condition, yes, b.get(yes.type)))


@rule(1, on_host=True)
def add_bit_function(b):
    value = b.get_any(INTEGERS[1:-1])
    if b.chance(0.15):
        b.share(b.apply("math.ipowi", value, compute(b, "andi", b.get(value.type), 7)))
    else:
        b.share(b.apply(f"math.{b.pick('absi ctlz cttz ctpop')}", value))


@rule(0.7, on_host=True)
def add_extended(b):
    left = b.get_any(INTEGERS[1:-1])
    type_, right = left.type, _get_second(b, left)
    name = b.pick("addui_extended mulsi_extended mului_extended")
    high = type_.of("i1") if name == "addui_extended" else type_
    results = [b.make_value(type_), b.make_value(high)]
    b.add(results, f"arith.{name} {left}, {right} : {join(dict.fromkeys([type_, high]))}")
    b.share(*results)
