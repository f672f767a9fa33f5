# RUN: %python %s
# Single products, on each kind of matrix unit. Small integers sum exactly in any grouping.
import numpy as np
from packed import Cases, Memory
from targets import MATRIX_CHIPS
from tiletest import to_bf16

rng = np.random.default_rng(0)
cases = Cases()
PRODUCT = "%r = tile.dot %a, %b, %c : !a, !b -> !c"


def convert(values, dtype):
    return to_bf16(values) if dtype == "u2" else values.astype(dtype)


def make(m, n, k, batch=(), most=5):
    return [rng.integers(-most, most + 1, batch + shape) for shape in ((m, k), (k, n), (m, n))]


def name(arrays, types="f2 f2 f4"):
    return dict(zip("abc", map(convert, arrays, types.split()), strict=True))


for batch, m, n, k, types, threads in (
    ((), 128, 64, 32, "f2 f2 f4", None),
    ((), 64, 64, 32, "u2 u2 f4", 128),
    ((), 16, 16, 16, "u2 u2 u2", 256),
    ((), 32, 32, 8, "f4 f4 f4", 64),
    ((), 32, 32, 16, "f2 u2 f4", 64),
    ((), 37, 51, 19, "f2 f2 f4", None),
    ((), 48, 40, 24, "f2 f2 f2", 192),
    ((), 16, 8, 8, "f2 f2 f4", 32),
    ((), 1, 64, 32, "f2 f2 f4", None),
    ((), 64, 1, 32, "f2 f2 f4", None),
    ((), 64, 16, 1, "f2 f2 f4", None),
    ((), 17, 18, 35, "i1 i1 i4", 64),
    ((3,), 32, 16, 16, "f2 f2 f4", 128),
):
    a, b, c = arrays = make(m, n, k, batch)
    expected = convert(a @ b + c, types[-2:])
    cases.add(PRODUCT, {"r": expected}, **name(arrays, types), threads=threads)

# Each factor has its own signedness, and sums wrap.
a, b, _ = (array.astype("i1") for array in make(64, 32, 32, most=128))
c = rng.integers(2**31 - 9999, 2**31, (64, 32)).astype("i4")
VIEWS = {"signed": "i1", "unsigned": "u1"}
cases.add(
    "\n".join(
        f"%{x}_{y} = tile.dot {x} %a, {y} %b, %c : !a, !b -> !c" for x in VIEWS for y in VIEWS
    ),
    {
        f"{x}_{y}": a.view(VIEWS[x]).astype("i4") @ b.view(VIEWS[y]) + c
        for x in VIEWS
        for y in VIEWS
    },
    **{"a": a, "b": b, "c": c},
    threads=128,
)

# These factors have the 11 bits of tf32. Without the attribute, f32 keeps the others too.
a, b, c = make(64, 32, 16)
a = a * 255
fine = a + 2.0**-8 * (np.arange(16) == 3)
cases.add(
    """%r = tile.dot %a, %b, %c {tile.tf32} : !a, !b -> !c
       %exact = tile.dot %fine, %b, %c : !a, !b -> !c""",
    {"r": convert(a @ b + c, "f4"), "exact": convert(fine @ b + c, "f4")},
    **name((a, b, c), "f4 f4 f4"),
    fine=fine.astype("f4"),
    threads=128,
)

# Only the tile's own elements count: neither those beside it in memory, nor what the threads
# compute for slots that fill up an instruction, which here is 1 / 0.
a, b, c = make(20, 24, 12)
powers = 2.0 ** rng.integers(-2, 3, a.shape)
cases.add(
    """%left = tile.load %a[%c1, %c1] : !a -> !powers
       %right = tile.load %b[%c1, %c1] : !b -> tensor<12x24xf16>
       %r = tile.dot %left, %right, %c : !powers, tensor<12x24xf16> -> !c
       %ones = arith.constant dense<1.0> : !powers
       %inverse = arith.divf %ones, %powers : !powers
       %computed = tile.dot %inverse, %right, %c : !powers, tensor<12x24xf16> -> !c""",
    {"r": convert(a @ b + c, "f4"), "computed": convert(1 / powers @ b + c, "f4")},
    a=Memory(np.pad(a.astype("f2"), ((1, 11), (1, 19)), constant_values=np.nan)),
    b=Memory(np.pad(b.astype("f2"), ((1, 19), (1, 7)), constant_values=np.inf)),
    c=c.astype("f4"),
    powers=powers.astype("f2"),
    threads=64,
)

# A product feeds other products on both sides, reductions along both axes, a scan and a transpose.
for size in (64, 24):
    a, b, c = arrays = make(size, size, size, most=1)
    p = a @ b + c
    expected = {"left": p @ b + c, "right": a @ p + c, "rows": p.sum(1), "columns": p.max(0)}
    expected |= {"scan": p.cumsum(1), "turned": p.T}
    cases.add(
        """%p = tile.dot %a, %b, %c : !a, !b -> !c
           %half = arith.truncf %p : !c to !a
           %left = tile.dot %half, %b, %c : !a, !b -> !c
           %right = tile.dot %a, %half, %c : !a, !b -> !c
           %rows = tile.reduce add %p axis 1 : !c -> !rows
           %columns = tile.reduce maxnumf %p axis 0 : !c -> !columns
           %scan = tile.scan add %p axis 1 : !c
           %turned = tile.transpose %p [1, 0] : !c -> !c""",
        {key: value.astype("f4") for key, value in expected.items()},
        **name(arrays),
        threads=128,
    )

cases.check(among=["reference", *MATRIX_CHIPS])
