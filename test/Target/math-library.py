# REQUIRES: ptxas, ocml
# RUN: %python %s
# Runs the math that links libdevice (found beside ptxas) or ocml against the reference.
from functools import partial

import mathops
import numpy as np
from elementwise import apply_ops
from mathops import COUNT, binary, sample, unary
from tiletest import targets_with, ulp_distance

LINKING = targets_with(math_library=True)
check = partial(mathops.check, targets=LINKING)

LINKED = unary("acos acosh asin asinh atan atanh cbrt cos cosh erfc expm1 log1p sin sinh tan")
LINKED += binary("math", "atan2 powf")

check(LINKED, "f32", ulps=4, scalars=True)
check(LINKED + unary("erf exp exp2 log log2 log10 tanh"), "f64", ulps=5, scalars=True)
check(unary("sin expm1"), "bf16", ulps=1)
for element in ("f16", "f32", "f64"):
    check(binary("arith", "remf"), element)

x, n = sample("f32"), np.resize(np.array([-7, -2, -1, 0, 1, 2, 3, 30, 2**24 + 1], np.int32), COUNT)
x[n > 30] = -1
ops = {"math.fpowi %x, %n : $f32, $i32": "f32", "math.sincos %x : $f32#0": "f32"}
ops |= {"math.sincos %x : $f32#1": "f32"}
with np.errstate(all="ignore"):
    wide = x.astype(np.float64)
    expected = [exact.astype(np.float32) for exact in (wide**n, np.sin(wide), np.cos(wide))]
for target in LINKING:
    results = apply_ops(ops, {"x": ("f32", x), "n": ("i32", n)}, scalars=True, target=target)
    for (op, actual), exact in zip(results.items(), expected, strict=True):
        assert ulp_distance(actual, exact).max() <= 4, (op, target)
