# RUN: %python %s
import numpy as np
from packed import Cases, Memory
from tiletest import to_bf16

rng = np.random.default_rng(0)
cases = Cases()


def convert(values, dtype):
    return to_bf16(values) if dtype == "u2" else values.astype(dtype)


# Small integers sum exactly in any grouping.
for batch, m, k, n, types, threads in (
    ((), 16, 16, 16, "f4 f4 f4", 64),
    ((), 64, 16, 32, "f2 f2 f4", 128),
    ((), 7, 33, 19, "f4 f4 f4", 96),
    ((), 1, 70, 1, "f4 f2 f4", 128),
    ((), 20, 1, 9, "u2 u2 f4", 32),
    ((3,), 5, 8, 12, "f2 f2 f2", 64),
    ((2, 2), 3, 4, 5, "f4 f8 f4", None),
    ((), 9, 10, 11, "i4 i4 i4", 33),
):
    a, b, c = (rng.integers(-5, 6, batch + shape) for shape in ((m, k), (k, n), (m, n)))
    types = types.split()
    cases.add(
        "%r = tile.dot %a, %b, %c : !a, !b -> !c",
        {"r": convert(a @ b + c, types[2])},
        **dict(zip("abc", map(convert, (a, b, c), types), strict=True)),
        threads=threads,
    )

# Sums of f16 are rounded only once; and f32 keeps all its bits, which tf32 would not.
for a, c, r in (
    (np.ones((2, 8), "f2"), np.full((2, 2), 2048, "f2"), 2056),
    (np.full((2, 8), 1 + 2.0**-20, "f4"), np.zeros((2, 2), "f4"), 8 + 2.0**-17),
):
    cases.add(
        "%r = tile.dot %a, %b, %c : !a, !b -> !c",
        {"r": np.full_like(c, r)},
        **{"a": a, "b": np.ones((8, 2), a.dtype), "c": c},
    )

# Each operand has its own signedness, and sums wrap in the result's type.
a, b = rng.integers(-128, 128, (2, 12, 12)).astype("i1")
c = rng.integers(2**31 - 9999, 2**31, (12, 12)).astype("i4")
cases.add(
    """%ss = tile.dot %a, %b, %c : !a, !b -> !c
       %us = tile.dot unsigned %a, signed %b, %c : !a, !b -> !c
       %uu = tile.dot unsigned %a, unsigned %b, %c : !a, !b -> !c
       %narrow = tile.dot %c, %b, %a : !c, !b -> !a""",
    {
        "ss": a.astype("i4") @ b + c,
        "us": a.view("u1").astype("i4") @ b + c,
        "uu": a.view("u1").astype("i4") @ b.view("u1") + c,
        "narrow": (c @ b + a).astype("i1"),
    },
    **{"a": a, "b": b, "c": c},
    threads=64,
)

# A loop along K with a residual tile, whose product then feeds two more.
a, b = (rng.integers(-2, 3, shape).astype("f4") for shape in ((24, 53), (53, 24)))
cases.add(
    """%step = arith.constant 16 : index
       %depth = memref.dim %a, %c1 : !a
       %zeros = arith.constant dense<0.0> : !r
       %r = scf.for %k = %c0 to %depth step %step iter_args(%sum = %zeros) -> !r {
         %left = tile.load %a[%c0, %k] : !a -> tensor<24x16xf32>
         %right = tile.load %b[%k, %c0] : !b -> tensor<16x24xf32>
         %next = tile.dot %left, %right, %sum : tensor<24x16xf32>, tensor<16x24xf32> -> !r
         scf.yield %next : !r
       }
       %square = tile.dot %r, %r, %r : !r, !r -> !r
       %t = tile.transpose %r [1, 0] : !r -> !r
       %gram = tile.dot %r, %t, %zeros : !r, !r -> !r""",
    {"r": a @ b, "square": a @ b @ a @ b + a @ b, "gram": a @ b @ (a @ b).T},
    a=Memory(a),
    b=Memory(b),
    threads=96,
)

cases.check()
