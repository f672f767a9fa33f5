# RUN: %python %s
"""Every integer op, against Python's unbounded integers. None stands for an unspecified value."""

import itertools
import operator
from fractions import Fraction
from math import ceil, floor, trunc

import numpy as np
from elementwise import DTYPES, apply_ops

WIDTHS = {"i1": 1, "i8": 8, "i16": 16, "i32": 32, "i64": 64, "index": 64}


def get_rules(t):
    """Maps each op on type `t` to its result type and a function of the signed operands."""
    width = WIDTHS[t]

    def u(a):
        return a % 2**width

    def divide(rounding, read=int):
        return lambda a, b: rounding(Fraction(read(a), read(b))) if b else None

    def shift(function):
        return lambda a, b: function(a, u(b)) if u(b) < width else None

    def power(a, b):
        if b >= 0:
            return pow(a, b, 2**width)
        return None if a == 0 else pow(a, b % 2) if abs(a) == 1 else 0

    binary = {
        "arith.addi": operator.add,
        "arith.subi": operator.sub,
        "arith.muli": operator.mul,
        "arith.andi": operator.and_,
        "arith.ori": operator.or_,
        "arith.xori": operator.xor,
        "arith.divsi": divide(trunc),
        "arith.ceildivsi": divide(ceil),
        "arith.floordivsi": divide(floor),
        "arith.divui": divide(floor, u),
        "arith.ceildivui": divide(ceil, u),
        "arith.remsi": lambda a, b: a - b * trunc(Fraction(a, b)) if b else None,
        "arith.remui": lambda a, b: u(a) % u(b) if b else None,
        "arith.shli": shift(operator.lshift),
        "arith.shrsi": shift(operator.rshift),
        "arith.shrui": shift(lambda a, b: u(a) >> b),
        "arith.minsi": min,
        "arith.maxsi": max,
        "arith.minui": lambda a, b: min(u(a), u(b)),
        "arith.maxui": lambda a, b: max(u(a), u(b)),
        "math.ipowi": power,
    }
    unary = {
        "math.absi": lambda a, _: abs(a),
        "math.ctlz": lambda a, _: width - u(a).bit_length(),
        "math.cttz": lambda a, _: (a & -a).bit_length() - 1 if a else width,
        "math.ctpop": lambda a, _: u(a).bit_count(),
    }
    rules = {f"{name} %a, %b : ${t}": (t, rule) for name, rule in binary.items()}
    rules |= {f"{name} %a : ${t}": (t, rule) for name, rule in unary.items()}
    rules |= {
        f"arith.addi %a, %b overflow<nsw, nuw> : ${t}": (t, operator.add),
        f"arith.divsi %a, %b exact : ${t}": (t, divide(trunc)),
        f"arith.addui_extended %a, %b : ${t}, $i1#0": (t, operator.add),
        f"arith.addui_extended %a, %b : ${t}, $i1#1": ("i1", lambda a, b: u(a) + u(b) >> width),
        f"arith.mulsi_extended %a, %b : ${t}#0": (t, operator.mul),
        f"arith.mulsi_extended %a, %b : ${t}#1": (t, lambda a, b: a * b >> width),
        f"arith.mului_extended %a, %b : ${t}#1": (t, lambda a, b: u(a) * u(b) >> width),
        f"arith.cmpi eq, %a, %b : ${t}": ("i1", operator.eq),
        f"arith.cmpi ne, %a, %b : ${t}": ("i1", operator.ne),
        f"arith.select %odd, %a, %b : $i1, ${t}": (t, lambda a, b: a if a % 2 else b),
    }
    for name in ("lt", "le", "gt", "ge"):
        test = getattr(operator, name)
        rules[f"arith.cmpi s{name}, %a, %b : ${t}"] = ("i1", test)
        rules[f"arith.cmpi u{name}, %a, %b : ${t}"] = ("i1", lambda a, b, f=test: f(u(a), u(b)))
    for other, other_width in WIDTHS.items():
        if (t == "index") != (other == "index"):
            signed, unsigned = "index_cast", "index_castui"
        elif other_width != width:
            signed, unsigned = ("extsi", "extui") if other_width > width else ("trunci", "trunci")
        else:
            continue
        rules[f"arith.{signed} %a : ${t} to ${other}"] = (other, lambda a, _: a)
        rules[f"arith.{unsigned} %a : ${t} to ${other}"] = (other, lambda a, _: u(a))
    return rules


for t, scalars in [*((t, False) for t in WIDTHS), ("i16", True)]:
    limit = 2 ** (WIDTHS[t] - 1)
    edges = {-limit, 1 - limit, -11, -10, -2, -1, 0, 1, 2, 5, 7, 11, limit // 3, limit - 1}
    pairs = list(itertools.product([v for v in edges if -limit <= v < limit], repeat=2))
    a, b = np.array(pairs).T
    operands = {
        "a": (t, a.astype(DTYPES[t])),
        "b": (t, b.astype(DTYPES[t])),
        "odd": ("i1", a % 2 == 1),
    }
    rules = get_rules(t)
    results = apply_ops({op: rule[0] for op, rule in rules.items()}, operands, scalars=scalars)
    for op, (result_type, rule) in rules.items():
        for pair, actual in zip(pairs, results[op].tolist(), strict=True):
            expected = rule(*pair)
            if expected is not None:
                assert (actual - expected) % 2 ** WIDTHS[result_type] == 0, (op, pair, actual)
