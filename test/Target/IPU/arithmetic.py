# RUN: %python %s
# What the back end builds from words, against the reference interpreter.
import numpy as np
from elementwise import apply_ops
from mathops import binary, check, convert, sample, unary

# Lanes are lowered one by one, so scalars do for most ops, and compile much faster.
IPU = {"targets": ["ipu2"], "scalars": True}
COUNT = 128


def compare_integers(ops, element, x, y, **keywords):
    operands = {"x": (element, x), "y": (element, y)}
    ops = {op.format(T=f"${element}"): result or element for op, result in ops.items()}
    expected = apply_ops(ops, operands, **keywords)
    for op, actual in apply_ops(ops, operands, target="ipu2", **keywords).items():
        np.testing.assert_array_equal(actual, expected[op], err_msg=op)


PREDICATES = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"]
for element in ("i8", "i16", "i32", "i64"):
    x, y = sample(element)[:COUNT], sample(element, seed=1)[:COUNT]
    y[::7] = x[::7]
    y[(y == 0) | ((y == -1) & (x == np.iinfo(x.dtype).min))] = 3
    ops = binary("arith", "addi subi muli xori minsi maxsi minui maxui")
    ops += binary("arith", "divsi divui remsi remui ceildivsi ceildivui floordivsi")
    ops += [f"arith.mul{sign}i_extended %x, %y : {{T}}#1" for sign in "su"]
    ops = dict.fromkeys(ops) | {f"arith.cmpi {p}, %x, %y : {{T}}": "i1" for p in PREDICATES}
    compare_integers(ops, element, x, y, scalars=True)
    shifts = dict.fromkeys(binary("arith", "shli shrsi shrui"))
    compare_integers(shifts, element, x, y & 8 * x.itemsize - 1, scalars=True)
    compare_integers(dict.fromkeys(binary("arith", "maxsi")), element, x, y)

for element in ("f16", "bf16", "f32"):
    x, y = sample(element)[:COUNT], sample(element, seed=1)[:COUNT]
    y[::5] = x[::5]
    predicates = [kind + p for kind in "ou" for p in ("eq", "gt", "ge", "lt", "le", "ne")]
    predicates += ["ord", "uno"]
    check(
        [f"arith.cmpf {p}, %x, %y : {{T}}" for p in predicates], element, x, y, result="i1", **IPU
    )
    check(["arith.negf %x : {T}"], element, targets=["ipu2"])

for element in ("f16", "bf16"):
    check(["arith.truncf %x : {T} to {R}"], "f32", result=element, targets=["ipu2"])
check([f"arith.{s}itofp %x : {{T}} to {{R}}" for s in "su"], "i64", result="f32", **IPU)
rng = np.random.default_rng(0)
for bits in (32, 64):
    reals = (rng.uniform(-1, 1, COUNT) * 2.0 ** rng.integers(0, bits - 1, COUNT)).astype("f4")
    check(["arith.fptosi %x : {T} to {R}"], "f32", reals, reals, result=f"i{bits}", **IPU)
    check(["arith.fptoui %x : {T} to {R}"], "f32", abs(reals) * 2, reals, result=f"i{bits}", **IPU)

x, y = rng.uniform(0.1, 8, (2, 64)).astype("f4")
expanded = unary("sin cos tan atan expm1 log1p sinh cbrt") + binary("math", "powf atan2")
check(expanded + binary("arith", "remf"), "f32", x, y, ulps=4, **IPU)
check(
    unary("sin") + binary("arith", "remf"),
    "f16",
    convert(x, "f16"),
    convert(y, "f16"),
    ulps=1,
    **IPU,
)
(fused,) = apply_ops(
    {"math.fma %x, %y, %x : $f32": "f32"}, {"x": ("f32", x), "y": ("f32", y)}, target="ipu2"
).values()
np.testing.assert_array_equal(fused, x * y + x)
