# Host arithmetic gives what the reference interpreter gives, in every type.
# RUN: %python %s

import numpy as np
from tiletest import Program, for_each

INTEGER_OPS = """arith.addi arith.muli arith.divsi arith.divui arith.remsi arith.remui
    arith.ceildivsi arith.ceildivui arith.floordivsi arith.maxsi arith.minui math.ipowi"""
EXACT_UNARY = "absf ceil floor round roundeven trunc sqrt"
INEXACT_UNARY = """acos asin asinh atan atanh cbrt cos cosh erf erfc exp exp2 expm1 log log10 log1p
    log2 rsqrt sin sinh tan tanh"""
EXACT_BINARY = """arith.addf arith.mulf arith.divf arith.remf arith.maximumf arith.minnumf
    math.copysign"""


def storing(arguments, element, expressions):
    """Computes `expressions` on the host, and stores them to the last argument."""
    out = f"memref<?x{element}>"
    values = [f"%v{i} = {expression}" for i, expression in enumerate(expressions)]
    stores = [
        f"%at{i} = arith.constant {i} : index\ntile.store %v{i}, %out[%at{i}] : {element}, {out}"
        for i in range(len(expressions))
    ]
    lines = [
        f"func.func @f({arguments}, %out: {out}) {{",
        "%one = arith.constant 1 : index",
        *values,
        "tile.launch (%id) in (%one) {",
        *stores,
        "}\nreturn\n}",
    ]
    return Program("\n".join(lines))


def check_integers(bits):
    t = f"i{bits}"
    expressions = [f"{op} %a, %b : {t}" for op in INTEGER_OPS.split()]
    expressions += [f"math.{op} %a : {t}" for op in ("absi", "ctlz", "cttz", "ctpop")]
    program = storing(f"%a: {t}, %b: {t}", t, expressions)
    program.compare(-(2 ** (bits - 1)) + 8, 7, np.zeros(len(expressions), f"i{bits // 8}"))


def check_floats(t):
    dtype = {"f16": np.float16, "bf16": np.uint16, "f32": np.float32, "f64": np.float64}[t]
    arguments = f"%a: {t}, %b: {t}, %n: i64, %wide: f64"
    exact = [f"math.{op} %b : {t}" for op in EXACT_UNARY.split()]
    exact += [f"{op} %a, %b : {t}" for op in EXACT_BINARY.split()]
    exact += [f"math.fma %a, %b, %a : {t}", f"math.clampf %b to [%a, %a] : {t}"]
    exact += [f"arith.{op} %n : i64 to {t}" for op in ("sitofp", "uitofp")]
    exact += [f"arith.truncf %wide : f64 to {t}"] * (t != "f64")
    # Just past a tie of bf16, which rounding first to f32 would hide.
    n, wide = 2**40 + 2**32 + 1, 1 + 2.0**-8 + 2.0**-40
    storing(arguments, t, exact).compare(0.3125, 2.5, n, wide, np.zeros(len(exact), dtype))

    inexact = [f"math.{op} %a : {t}" for op in INEXACT_UNARY.split()]
    inexact += [f"math.{op} %a, %b : {t}" for op in ("atan2", "powf")]
    inexact += [f"math.acosh %b : {t}", f"math.fpowi %b, %n : {t}, i64"]
    out = np.zeros(len(inexact), dtype)
    storing(arguments, t, inexact).compare(0.3125, 2.5, -3, 0.0, out, ulps=2)


def check_fma_rounds_once():
    """The product is a tie of f16, which an addend too small for f32 breaks."""
    program = storing("%a: f16, %b: f16, %c: f16", "f16", ["math.fma %a, %b, %c : f16"])
    for result in program.run_everywhere(3.0, 683.0, 2.0**-24, np.zeros(1, np.float16)):
        result.expect(3, [2050])


def check_carry_of_index():
    expressions = [
        "arith.cmpi slt, %a, %b : index\n%sum, %carry = arith.addui_extended %a, %b : index, i1",
        "arith.andi %carry, %v0 : i1",
    ]
    program = storing("%a: index, %b: index", "i1", expressions)
    for result in program.run_everywhere(-1, 1, np.zeros(2, bool)):
        result.expect(2, [True, True])


check_carry_of_index()
check_fma_rounds_once()
for_each(check_integers, [8, 64])
for_each(check_floats, ["f16", "bf16", "f32", "f64"])
