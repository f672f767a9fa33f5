"""Loops, branches, calls, assertions and prints."""

from tilegen.buffers import observe_unused
from tilegen.builder import INTEGERS, rule
from tilegen.grain import TAME
from tilegen.integers import compute
from tilegen.ir import Type, declare, join, join_types
from tilegen.offsets import INDEX

MAX_DEPTH = 4
MAX_TRIPS = 40
FAILED_ASSERTION = "a generated assertion failed"


def _is_full(b):
    return b.depth >= MAX_DEPTH or len(b.case.values) > b.max_values


def _fill_body(b, fill):
    if fill:
        fill(b)
    else:
        b.add_statements(b.between(1, 4))


def _make_carried(b, firsts):
    """Values that stand for all that a loop may carry."""
    return [
        b.make_value(first.type, grain=first.grain and TAME, span=first.span) for first in firsts
    ]


def _advance(b, carried):
    """The next of each carried value, which mostly depends on the last."""
    values = []
    for last in carried:
        type_ = last.type
        if b.chance(0.2):
            value = b.get(type_)
        elif type_.is_float:
            other = b.fit(b.get(type_))
            value = b.apply("arith.addf", last, other, grain=last.grain + other.grain)
        elif b.chance(0.3):
            value = compute(b, "addi", last, b.pick((1, 4, 5, -1, 64)))
        else:
            # The factor makes the order of the trips matter.
            value = compute(b, "muli", last, 3) if b.chance(0.5) else last
            value = compute(b, b.pick("addi addi subi xori"), value, b.get(type_))
        values.append(b.fit(value))
    return values


def _pick_bounds(b, trips):
    """The text of bounds for at most `trips` trips, and the counter."""
    type_ = Type(b.pick("index index index index i32 i32 i8 i16 i64"))
    step = b.pick((1, 1, 1, 1, 2, 3, 4, 8))
    length = trips * step - b.between(0, step - 1)
    is_unsigned = b.chance(0.15)
    limit = 1 << type_.bits - (not is_unsigned)
    start = b.pick((0, 0, 0, 0, 1, 5, 0 if is_unsigned else -3, limit - 1 - max(length, 0)))
    end = b.number(max(start + length, 0) if is_unsigned else start + length, type_)
    if b.chance(0.25) and length > 0:
        # The number of trips depends on the program or on data.
        shorter = compute(b, "remui", b.get(type_), length + 1)
        end = compute(b, "addi", shorter, start)
    stride = b.number(step, type_)
    if b.chance(0.02):
        stride = b.argument(0 if is_unsigned else b.pick((0, -1)), type_)
    counter = b.make_value(type_, span=(start, start + max(trips - 1, 0) * step))
    text = f"{'unsigned ' * is_unsigned}{counter} = {b.number(start, type_)} to {end} step {stride}"
    return text, counter


@rule(4, on_host=True)
def add_for(b, fill=None):
    if _is_full(b):
        return
    trips = min(b.pick((0, 1, 2, 3, 3, 4, 5, 6, 7, 9, 11)), MAX_TRIPS // b.trips, 3 if fill else 99)
    firsts = [b.fit(b.get_any()) for _ in range(b.pick((0, 1, 1, 1, 1, 2)))]
    bounds, counter = _pick_bounds(b, trips)
    with b.block(trips) as body:
        carried = _make_carried(b, firsts)
        b.share(counter, *carried)
        _fill_body(b, fill)
        nexts = _advance(b, carried)
        observe_unused(b, body, 1)
        b.end_block("scf.yield", nexts)
    if firsts:
        pairs = join(f"{value} = {first}" for value, first in zip(carried, firsts, strict=True))
        bounds += f" iter_args({pairs}) -> ({join_types(firsts)})"
    results = _make_carried(b, firsts)
    b.add(results, f"scf.for {bounds} : {counter.type} {{", body, "}")
    b.share(*results)


@rule(1, on_host=True)
def add_while(b):
    if _is_full(b):
        return
    trips = min(b.between(0, 5), MAX_TRIPS // b.trips)
    firsts = [b.index(0), *(b.fit(b.get_any()) for _ in range(b.between(1, 2)))]
    with b.block(trips + 1) as before:
        tested = _make_carried(b, firsts)
        b.share(*tested)
        more = b.compare("slt", tested[0], b.number(trips, INDEX))
        if b.chance(0.5):
            b.add_statements(1)
            more = b.apply("arith.andi", more, b.get(Type("i1")))
        b.end_block(f"scf.condition({more})", tested)
    with b.block(trips) as after:
        carried = _make_carried(b, firsts)
        b.share(*carried)
        b.add_statements(b.between(1, 3))
        nexts = [compute(b, "addi", carried[0], 1), *_advance(b, carried[1:])]
        observe_unused(b, after, 1)
        b.end_block("scf.yield", nexts)
    pairs = join(f"{value} = {first}" for value, first in zip(tested, firsts, strict=True))
    results, types = _make_carried(b, firsts), join_types(firsts)
    head = f"scf.while ({pairs}) : ({types}) -> ({types}) {{"
    b.add(results, head, before, f"}} do {{ ^bb0({declare(carried)}):", after, "}")
    b.share(*results)


def _make_branches(b, count, terminator="scf.yield", fill=None):
    """Blocks that yield values of the same types, and the results that stand for those."""
    branches, results = [], None
    for _ in range(count):
        with b.block() as body:
            _fill_body(b, fill)
            if results is None:
                values = [b.get_any() for _ in range(b.pick((0, 1, 1, 2)))]
                results = [b.make_like(value) for value in values]
            else:
                values = [b.get(result.type) for result in results]
            for result, value in zip(results, values, strict=True):
                result.grain = result.grain and result.grain | value.grain
            observe_unused(b, body, 1)
            b.end_block(terminator, values)
        branches.append(body)
    return branches, results


@rule(2.5, on_host=True)
def add_if(b, fill=None):
    if _is_full(b):
        return
    condition = b.get(Type("i1"))
    (yes, no), results = _make_branches(b, 2, fill=fill)
    b.add(results, f"scf.if {condition} -> ({join_types(results)}) {{", yes, "} else {", no, "}")
    b.share(*results)


@rule(0.5, on_host=True)
def add_switch(b):
    if _is_full(b):
        return
    key = compute(b, "remsi", b.get(INDEX), 3)
    cases = b.random.sample((-1, 0, 1, 2, 2**32), b.between(0, 2))
    branches, results = _make_branches(b, len(cases) + 1)
    parts = [f"scf.index_switch {key}" + (f" -> {join_types(results)}" if results else "")]
    for label, branch in zip(
        [*(f"case {case}" for case in cases), "default"], branches, strict=True
    ):
        parts += [f" {label} {{", branch, "}"]
    b.add(results, *parts)
    b.share(*results)


@rule(0.8, on_host=True)
def add_call_or_region(b, fill=None):
    if _is_full(b):
        return
    is_call, first_inner = b.chance(0.7), len(b.case.values)
    (body,), results = _make_branches(b, 1, "func.return" if is_call else "scf.yield", fill)
    if is_call:
        b.add(results, body, first_inner=first_inner)
    else:
        b.add(results, f"scf.execute_region -> ({join_types(results)}) {{", body, "}")
    b.share(*results)


@rule(0.4, on_host=True)
def add_assertion(b):
    """All have one text, since any of them may be the first to fail."""
    value = b.get_any(INTEGERS[1:])
    if value.type.shape:
        value = b.get(value.type.scalar)
    if b.chance(0.3):
        holds = b.compare("ne", value, compute(b, "addi", value, b.argument(1, value.type)))
    else:
        predicate, end = b.pick((("sge", min), ("sle", max), ("sgt", min), ("slt", max)))
        holds = b.compare(predicate, value, b.constant(end(value.span), value.type))
    b.add([], f'cf.assert {holds}, "{FAILED_ASSERTION}"', has_effect=True)


@rule(0.4, on_host=True)
def add_print(b):
    value = b.get_any(INTEGERS)
    if value.type.count * b.trips * (b.launch.programs if b.launch else 1) <= 1000:
        b.add([], f'tile.print "{value.name[1:]}: {{}}", {value} : {value.type}', has_effect=True)
