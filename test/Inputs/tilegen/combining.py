"""Reductions and scans."""

from tilegen.builder import INTEGERS, rule
from tilegen.floats import EXTREMES, make_signs
from tilegen.grain import Grain
from tilegen.integers import count_along
from tilegen.ir import Type, declare, join, join_types


def pick_kind(b, type_):
    if type_.is_float:
        return b.pick(f"add add add mul {EXTREMES}")
    return b.pick("add add add mul and or xor minsi minui maxsi maxui")


def _remove_axis(type_, axis):
    return Type(type_.element, type_.shape[:axis] + type_.shape[axis + 1 :])


@rule(8)
def add_reduction_or_scan(b):
    value = b.get_any(least_rank=1)
    type_ = value.type
    axis, kind = b.between(0, type_.rank - 1), pick_kind(b, type_)
    if type_.is_float and kind == "mul":
        value = make_signs(b, value)
    grain = value.grain
    if type_.is_float and kind == "add":
        count = Grain(type_.shape[axis])
        total = grain * count
        if not total.is_exact_in("f32") or not total.is_normal_in(type_.element):
            value = b.fit(value)
        grain = (value.grain * count).round_to(type_.element)
    text = f"{kind} {value} axis {axis} : {type_}"
    if b.chance(0.35):
        b.share(b.emit(f"tile.scan {text}", type_, grain=grain))
    else:
        result = _remove_axis(type_, axis)
        b.share(b.emit(f"tile.reduce {text} -> {result}", result, grain=grain, span=value.span))


# Each of these gives the sources, and an associative function of their left and right elements.


def _last_that_counts(b, value, axis):
    limit = b.fit(b.get(value.type.scalar))

    def combine(left, right):
        counts = b.compare("ogt" if value.type.is_float else "sgt", right[0], limit)
        if b.chance(0.7):
            return [b.select(counts, right[0], left[0])]
        chosen, branches = b.make_like(left[0]), []
        for side in right, left:
            with b.block() as branch:
                b.end_block("scf.yield", side)
            branches.append(branch)
        b.add(
            [chosen],
            f"scf.if {counts} -> {chosen.type} {{",
            branches[0],
            "} else {",
            branches[1],
            "}",
        )
        return [chosen]

    return [value], combine


def _first_greatest(b, value, axis):
    def combine(left, right):
        wins = b.compare("ogt" if value.type.is_float else "sgt", right[0], left[0])
        return [b.select(wins, *pair) for pair in zip(right, left, strict=True)]

    other = count_along(b, value.type.of("i32"), axis)
    if b.chance(0.4):
        other = b.get(value.type.of(b.pick(b.elements)))
    return [value if not value.grain or value.grain.is_finite else b.fit(value), other], combine


def _recurrence(b, value, axis):
    """Composes the maps `x * factor + term`."""
    terms = value if not value.type.is_float else b.get(value.type.of(b.pick(INTEGERS)))

    def combine(left, right):
        moved = b.apply("arith.muli", left[1], right[0])
        return [b.apply("arith.muli", left[0], right[0]), b.apply("arith.addi", moved, right[1])]

    return [b.apply("arith.ori", b.get(terms.type), b.constant(1, terms.type)), terms], combine


def _biased_sum(b, value, axis):
    """Counts how often it is applied, so that no padding or replica may enter."""
    terms = value if not value.type.is_float else b.get(value.type.of("i32"))
    bias = b.get(terms.type.scalar)
    return [terms], lambda left, right: [
        b.apply("arith.addi", b.apply("arith.addi", left[0], bias), right[0])
    ]


@rule(3)
def add_with_combiner(b):
    value = b.get_any(least_rank=1)
    axis = b.between(0, value.type.rank - 1)
    sources, combine = b.pick((_last_that_counts, _first_greatest, _recurrence, _biased_sum))(
        b, value, axis
    )
    with b.block() as body:
        left, right = ([b.make_like(tile, tile.type.scalar) for tile in sources] for _ in range(2))
        b.end_block("tile.yield", combine(left, right))
    text = f"{join(sources)} axis {axis} : {join_types(sources)}"
    if b.chance(0.5):
        results, text = [b.make_like(tile) for tile in sources], f"tile.scan_by {text}"
    else:
        results = [b.make_like(tile, _remove_axis(tile.type, axis)) for tile in sources]
        text = f"tile.reduce_by {text} -> {join_types(results)}"
    b.add(results, f"{text} {{ ^bb0({declare(left + right)}):", body, "}")
    b.share(*results)
