# RUN: %python %s
"""Every float op and conversion, against NumPy."""

import itertools
import math
import operator

import numpy as np
from elementwise import DTYPES, apply_ops
from tiletest import from_bf16, to_bf16, ulp_distance

np.seterr(all="ignore")
INF, NAN = math.inf, math.nan
VALUES = [0.0, -0.0, 1, -1, 0.5, -2.5, 1.5, 0.3, -0.7, 3, 17.25, 1e-6, 6e4, INF, -INF, NAN]


def narrow(values, t):
    return to_bf16(values) if t == "bf16" else np.asarray(values).astype(DTYPES[t])


def widen(values):
    return (from_bf16(values) if values.dtype == np.uint16 else values).astype(np.float64)


def check(op, actual, expected, ulps=0):
    wrong = ulp_distance(actual, expected) > ulps
    wrong |= (widen(expected) == 0) & (np.signbit(widen(actual)) != np.signbit(widen(expected)))
    assert not wrong.any(), (op, np.flatnonzero(wrong), actual[wrong], expected[wrong])


def check_arithmetic(t, scalars):
    operands = [narrow(column, t) for column in np.array(list(itertools.product(VALUES, VALUES))).T]
    a, b = map(widen, operands)
    least = np.where(a == b, np.where(np.signbit(a), a, b), np.minimum(a, b))
    most = np.where(a == b, np.where(np.signbit(a), b, a), np.maximum(a, b))
    unordered = np.isnan(a) | np.isnan(b)
    exact = {
        "arith.addf %a, %b": a + b,
        "arith.subf %a, %b": a - b,
        "arith.mulf %a, %b": a * b,
        "arith.divf %a, %b": a / b,
        "arith.remf %a, %b": np.fmod(a, b),
        "arith.negf %a": -a,
        "arith.minimumf %a, %b": least,
        "arith.maximumf %a, %b": most,
        "arith.minnumf %a, %b": np.where(unordered, np.fmin(a, b), least),
        "arith.maxnumf %a, %b": np.where(unordered, np.fmax(a, b), most),
        "math.clampf %a to [%b, %a]": most,
        "math.absf %a": abs(a),
        "math.copysign %a, %b": np.copysign(a, b),
        "math.ceil %a": np.ceil(a),
        "math.floor %a": np.floor(a),
        "math.trunc %a": np.trunc(a),
        "math.round %a": np.trunc(a + np.copysign(0.5, a)),
        "math.roundeven %a": np.rint(a),
        "math.sqrt %a": np.sqrt(a),
    }
    names = "acos acosh asin asinh atan atanh cbrt cos cosh exp exp2 expm1 log log10 log1p log2"
    close = {f"math.{f} %a": getattr(np, f)(a) for f in f"{names} sin sinh tan tanh".split()}
    close |= {
        "math.atan2 %a, %b": np.arctan2(a, b),
        "math.powf %a, %b": np.power(a, b),
        "math.rsqrt %a": 1 / np.sqrt(a),
        "math.erf %a": np.array(list(map(math.erf, a))),
        "math.erfc %a": np.array(list(map(math.erfc, a))),
    }
    smallest_normal = np.finfo(np.float32 if t == "bf16" else DTYPES[t]).tiny
    tests = {
        "math.isnan %a": np.isnan(a),
        "math.isinf %a": np.isinf(a),
        "math.isfinite %a": np.isfinite(a),
        "math.isnormal %a": np.isfinite(a) & (abs(a) >= smallest_normal),
        "arith.cmpf ord, %a, %b": ~unordered,
        "arith.cmpf uno, %a, %b": unordered,
        "arith.cmpf true, %a, %b": np.full(a.shape, True),
        "arith.cmpf false, %a, %b": np.full(a.shape, False),
    }
    for name in ("eq", "ne", "lt", "le", "gt", "ge"):
        tests[f"arith.cmpf o{name}, %a, %b"] = getattr(operator, name)(a, b) & ~unordered
        tests[f"arith.cmpf u{name}, %a, %b"] = getattr(operator, name)(a, b) | unordered
    exact, close, tests = (
        {f"{op} : ${t}": v for op, v in d.items()} for d in (exact, close, tests)
    )
    close |= {f"math.sincos %a : ${t}#0": np.sin(a), f"math.sincos %a : ${t}#1": np.cos(a)}

    results = apply_ops(
        dict.fromkeys(exact | close, t) | dict.fromkeys(tests, "i1"),
        {"a": (t, operands[0]), "b": (t, operands[1])},
        scalars=scalars,
    )
    for op, expected in exact.items():
        check(op, results[op], narrow(expected, t))
    for op, expected in close.items():
        # NumPy's own doubles are a few ulps off.
        check(op, results[op], narrow(expected, t), ulps=4 if t == "f64" else 0)
    for op, expected in tests.items():
        np.testing.assert_array_equal(results[op], expected, op)


for t in ("f16", "bf16", "f32", "f64"):
    check_arithmetic(t, scalars=False)
check_arithmetic("f32", scalars=True)


def expect(op, result_type, expected, **operands):
    """Checks one op on operands that are given as (type, values)."""
    arrays = {name: (t, narrow(values, t)) for name, (t, values) in operands.items()}
    (actual,) = apply_ops({op: result_type}, arrays).values()
    np.testing.assert_array_equal(actual, narrow(expected, result_type), op)


# Each would differ if it rounded twice.
expect("arith.sitofp %a : $i64 to $f32", "f32", [2**60 + 2**37], a=("i64", [2**60 + 2**36 + 1]))
expect("arith.truncf %a : $f64 to $f16", "f16", [1 + 2**-10], a=("f64", [1 + 2**-11 + 2**-40]))
expect("arith.truncf %a : $f64 to $bf16", "bf16", [1 + 2**-7], a=("f64", [1 + 2**-8 + 2**-40]))
near_one = ("f32", [1 + 2**-12])
expect("math.fma %a, %a, %c : $f32", "f32", [1 + 2**-11 + 2**-23], a=near_one, c=("f32", [2**-90]))

expect("arith.truncf %a : $f32 to $f16", "f16", [2048, -2052, INF], a=("f32", [2049, -2051, 1e6]))
expect("arith.extf %a : $f16 to $f64", "f64", [2**-24, -INF], a=("f16", [2**-24, -INF]))
expect("arith.sitofp %a : $i1 to $f16", "f16", [0, -1], a=("i1", [False, True]))
expect("arith.uitofp %a : $i8 to $bf16", "bf16", [255, 3], a=("i8", [-1, 3]))
expect(
    "arith.fptosi %a : $f32 to $i8", "i8", [-128, -2, 0, 127], a=("f32", [-128.9, -2.7, 0.9, 127.9])
)
expect("arith.fptoui %a : $f64 to $i64", "i64", [-2048, 0], a=("f64", [2.0**64 - 2048, -0.5]))
expect("arith.bitcast %a : $f32 to $i32", "i32", [0x3F800000, -(2**31)], a=("f32", [1, -0.0]))
expect(
    "math.fpowi %a, %n : $f32, $i64",
    "f32",
    [-8, 0.25, -1, 1],
    a=("f32", [-2, -2, -1, NAN]),
    n=("i64", [3, -2, 2**62 + 1, 0]),
)

# Out of range, a conversion gives some value and never traps.
wild = {"a": ("f32", np.float32([NAN, INF, -1e30]))}
assert len(apply_ops({"arith.fptosi %a : $f32 to $i32": "i32"}, wild)) == 1
