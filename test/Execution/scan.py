# RUN: %python %s
# Scans by a kind, and scans and reductions by a combiner.
import numpy as np
from packed import Cases

rng = np.random.default_rng(0)
cases = Cases()


def add_scans(x, axis, threads, functions):
    cases.add(
        "\n".join(f"%{kind} = tile.scan {kind} %x axis {axis} : !x" for kind in functions),
        {kind: f.accumulate(x, axis, x.dtype) for kind, f in functions.items()},
        x=x,
        threads=threads,
    )


for shape, axis, dtype, threads, functions in (
    ((1009,), 0, "i4", 256, {"add": np.add, "maxsi": np.maximum}),
    ((5, 70), 1, "i1", 96, {"mul": np.multiply, "xor": np.bitwise_xor}),
    ((37, 24), 0, "i4", 128, {"add": np.add, "minsi": np.minimum}),
    ((3, 9, 20), 1, "i8", 64, {"add": np.add, "and": np.bitwise_and}),
    ((2, 3), 1, "i2", 128, {"or": np.bitwise_or}),
    ((3000,), 0, "i4", 32, {"add": np.add}),
):
    add_scans(rng.integers(-(2**62), 2**62, shape).astype(dtype) | 1, axis, threads, functions)

# NaN is skipped or kept as the kind says, and hidden slots bring in no zero.
for dtype, threads in (("f2", 192), ("f4", 33), ("f8", None)):
    x = -1 - rng.integers(0, 9, (3, 45)).astype(dtype)
    x[1, 7], x[2, :40] = np.nan, np.nan
    add_scans(x, 1, threads, {"add": np.add, "maxnumf": np.fmax, "minimumf": np.minimum})

add_scans(rng.random((4, 50)) < 0.1, 1, 64, {"or": np.logical_or, "xor": np.logical_xor})

# In f16, the sums would stop growing at 2048.
cases.add(
    "%r = tile.scan add %x axis 0 : !x",
    {"r": np.arange(1, 2201).astype("f2")},
    x=np.ones(2200, "f2"),
    threads=64,
)

# Composing x -> a * x + b does not commute, and wraps exactly.
COMPOSE = """{
^bb0(%a0: i32, %b0: i32, %a1: i32, %b1: i32):
  %a01 = arith.muli %a0, %a1 : i32
  %scaled = arith.muli %a1, %b0 : i32
  %b01 = arith.addi %scaled, %b1 : i32
  tile.yield %a01, %b01 : i32, i32
}"""
for shape, axis, threads in (
    ((1,), 0, 64),
    ((1000,), 0, 128),
    ((2048,), 0, 64),
    ((6, 45), 1, 96),
    ((50, 12), 0, 128),
    ((2, 19, 3), 1, 32),
):
    a, b = rng.integers(-(2**31), 2**31, (2, *shape)).astype("i4") | 1
    slope, shift = a.cumprod(axis, "i4"), b.copy()
    lines, factors = (np.moveaxis(array, axis, 0)[:, None] for array in (shift, a))
    for k in range(1, shape[axis]):
        lines[k] += factors[k] * lines[k - 1]
    cases.add(
        f"""%slope, %shift = tile.scan_by %a, %b axis {axis} : !a, !b {COMPOSE}
            %p, %q = tile.reduce_by %a, %b axis {axis} : !a, !b -> !p, !q {COMPOSE}""",
        {"slope": slope, "shift": shift, "p": slope.take(-1, axis), "q": shift.take(-1, axis)},
        a=a,
        b=b,
        threads=threads,
    )

# A combiner with a branch, a scalar from outside, and operands of different widths: a sum that
# saturates, and restarts at each flag.
x, flags = rng.integers(0, 9, 300).astype("f4"), rng.random(300) < 0.05
sums = x.copy()
for k in np.flatnonzero(~flags[1:]) + 1:
    sums[k] = min(sums[k - 1] + x[k], 60)
cases.add(
    """%sums, %any = tile.scan_by %x, %flags axis 0 : !x, !flags {
       ^bb0(%left: f32, %seen: i1, %right: f32, %restarts: i1):
         %value = scf.if %restarts -> f32 {
           scf.yield %right : f32
         } else {
           %sum = arith.addf %left, %right : f32
           %capped = arith.minnumf %sum, %cap : f32
           scf.yield %capped : f32
         }
         %either = arith.ori %seen, %restarts : i1
         tile.yield %value, %either : f32, i1
       }""",
    {"sums": sums, "any": np.logical_or.accumulate(flags)},
    **{"x": x, "flags": flags, "cap": np.float32(60)},
    threads=128,
)

# Welford's count, mean and spread, in a loop. Equal values keep it exact, unless padding enters.
cases.add(
    """%ones = arith.constant dense<1.0> : !x
       %zeros = arith.constant dense<0.0> : !x
       %last = scf.for %trip = %c0 to %trips step %c1 iter_args(%t = %x) -> !x {
         %n, %mean, %spread = tile.reduce_by %ones, %t, %zeros axis 0 : !x, !x, !x -> f32, f32, f32 {
         ^bb0(%n0: f32, %m0: f32, %q0: f32, %n1: f32, %m1: f32, %q1: f32):
           %n01 = arith.addf %n0, %n1 : f32
           %d = arith.subf %m1, %m0 : f32
           %share = arith.divf %n1, %n01 : f32
           %step = arith.mulf %d, %share : f32
           %m01 = arith.addf %m0, %step : f32
           %weighted = arith.mulf %d, %n0 : f32
           %within = arith.addf %q0, %q1 : f32
           %q01 = math.fma %weighted, %step, %within : f32
           tile.yield %n01, %m01, %q01 : f32, f32, f32
         }
         %both = arith.addf %n, %mean : f32
         %all = arith.addf %both, %spread : f32
         %next = tile.broadcast %all : f32 -> !x
         scf.yield %next : !x
       }""",
    {"last": np.full(1009, 3 + 2 * 1009, "f4")},
    x=np.full(1009, 3, "f4"),
    trips=2,
    threads=128,
)

# This combiner would never end on a zero, such as a hidden slot may hold.
x = 6 * rng.integers(1, 9, (3, 45), "i4")
cases.add(
    """%gcd = tile.scan_by %x axis 1 : !x {
       ^bb0(%left: i32, %right: i32):
         %last:2 = scf.while (%a = %left, %b = %right) : (i32, i32) -> (i32, i32) {
           %differ = arith.cmpi ne, %a, %b : i32
           scf.condition(%differ) %a, %b : i32, i32
         } do {
         ^bb0(%a: i32, %b: i32):
           %small = arith.minui %a, %b : i32
           %large = arith.maxui %a, %b : i32
           %rest = arith.subi %large, %small : i32
           scf.yield %small, %rest : i32, i32
         }
         tile.yield %last#0 : i32
       }""",
    {"gcd": np.gcd.accumulate(x, 1)},
    x=x,
    threads=64,
)

cases.check()
