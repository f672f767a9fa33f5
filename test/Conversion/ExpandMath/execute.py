# RUN: %python %s
# Runs the math that needs no library against the reference interpreter.
import numpy as np
from mathops import COUNT, binary, check, convert, sample, unary
from tiletest import Program

ROUNDED = unary("erf exp exp2 log log2 log10 rsqrt sqrt tanh")
EXACT = [
    *unary("absf ceil floor round roundeven trunc"),
    *binary("math", "copysign"),
    *binary("arith", "addf subf mulf divf maximumf minimumf"),
    "math.fma %x, %y, %x : {T}",
]

check(ROUNDED, "f32", ulps=4)
check(ROUNDED, "f32", ulps=4, scalars=True)
check(ROUNDED, "f16", ulps=1)
check(ROUNDED, "bf16", ulps=1)
check(unary("rsqrt sqrt"), "f64", ulps=2)
for element in ("f16", "bf16", "f32", "f64"):
    check(EXACT, element)
check(["arith.extf %x : {T} to {R}"], "bf16", result="f32")
check(unary("isfinite isinf isnan isnormal"), "f16", result="i1")

# The approximations may flush subnormals, and lose accuracy as operands grow.
moderate = np.linspace(1.5, 8, COUNT, dtype=np.float32)
approximate = unary("erf exp exp2 log log2 log10 rsqrt sqrt tanh", "fastmath<afn>")
divisions = [f"arith.divf %x, %y fastmath<{flag}> : {{T}}" for flag in ("afn", "arcp")]
check(approximate + divisions, "f32", moderate, moderate[::-1].copy(), ulps=16)
# Scaling the angle to turns rounds it, so near a zero the error is not relative.
check(unary("cos sin", "fastmath<afn>"), "f32", moderate, atol=2**-20)

# An approximate power keeps the signs and the special cases of an exact one.
SPECIAL = np.float32([0, -0.0, 1, -1, 0.5, -0.5, 2, -2, 3, -3, np.inf, -np.inf, np.nan])
bases, exponents = (np.resize(grid, COUNT) for grid in np.meshgrid(SPECIAL, SPECIAL))
check(["math.powf %x, %y fastmath<afn> : {T}"], "f32", bases, exponents, ulps=16)
for exponent in 0, 3, 5, -2:
    constant = f"%y = arith.constant dense<{exponent}{{}}> : tensor<{COUNT}x{{}}>"
    for name, text in (
        ("powf", constant.format(".0", "f32") + "\n%r = math.powf %x, %y fastmath<fast> : !t"),
        ("fpowi", constant.format("", "i32") + "\n%r = math.fpowi %x, %y fastmath<afn> : !t, !i"),
    ):
        program = Program(f"""!t = tensor<{COUNT}xf32>
        !i = tensor<{COUNT}xi32>
        func.func @{name}(%data: memref<?xf32>) {{
          %one = arith.constant 1 : index
          tile.launch (%i) in (%one) {{
            %x = tile.load %data[%i] : memref<?xf32> -> !t
            {text}
            tile.store %r, %data[%i] : !t, memref<?xf32>
          }}
          return
        }}""")
        with np.errstate(divide="ignore"):
            expected = bases**exponent
        for result in program.run_everywhere(bases):
            result.expect(0, expected, ulps=16, what=f"to the power of {exponent}")

for element in ("i8", "i64"):
    base = sample(element)
    exponent = np.where(base == 0, 3, sample(element, seed=1)).astype(base.dtype)
    check(unary("absi ctlz cttz ctpop") + binary("math", "ipowi"), element, base, exponent)

# Values that lie on a tie of bf16, or just beside it; f32 would round the latter on to it.
near_ties = np.array(
    [
        s * ((0x101 + 2 * odd << n) + d)
        for s in (1, -1)
        for odd in (0, 1)
        for n in range(55)
        for d in (-1, 0, 1)
    ]
)
for element in ("i32", "i64"):
    conversions = [f"arith.{name} %x : {{T}} to {{R}}" for name in ("sitofp", "uitofp")]
    check(conversions, element, convert(np.resize(near_ties, COUNT), element), result="bf16")
