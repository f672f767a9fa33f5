# RUN: %python %s
import numpy as np
from packed import Cases, Memory, Unordered
from tiletest import to_bf16

rng = np.random.default_rng(0)
cases = Cases()


def unsigned(function):
    return lambda a, b: function(a.view(f"u{a.itemsize}"), b.view(f"u{a.itemsize}")).view(a.dtype)


COMMON = {"add": np.add, "mul": np.multiply, "exchange": lambda _, b: b}
INTEGER = COMMON | {
    "minsi": np.minimum,
    "maxsi": np.maximum,
    "minui": unsigned(np.minimum),
    "maxui": unsigned(np.maximum),
    "and": np.bitwise_and,
    "or": np.bitwise_or,
    "xor": np.bitwise_xor,
}
FLOAT = COMMON | {
    "minnumf": np.fmin,
    "maxnumf": np.fmax,
    "minimumf": np.minimum,
    "maximumf": np.maximum,
}

# Every kind on every type, each on a row of its own. Neighbours that share a word all survive.
for dtype in ("i1", "i2", "i4", "i8", "f2", "u2", "f4", "f8"):
    kinds = INTEGER if dtype[0] == "i" else FLOAT
    shape = (1 + len(kinds), 41)
    if kinds is INTEGER:
        values = rng.integers(-(2**63), 2**63, shape).astype(dtype)
    else:
        values = (2 * rng.integers(-7, 7, shape) + 1).astype(dtype.replace("u2", "f4"))
    # Results in bf16 are compared by their bits, which a NaN leaves open.
    if dtype[0] == "f":
        values[0, :4], values[1:, 2:6] = np.nan, np.nan
    v, m, k = values[0], values[1:], rng.random(41) < 0.8
    after = np.where(k, [update(row, v) for row, update in zip(m, kinds.values(), strict=True)], m)
    old = np.where(k, m, 0)
    if dtype == "u2":
        v, m, after, old = map(to_bf16, (v, m, after, old))
    cases.add(
        "%i = tile.iota : tensor<41xi32>\n"
        + "\n".join(
            f"""%row{n} = arith.constant {n} : index
            %old_{kind} = tile.atomic {kind} %v, %m[%row{n}, %i] mask %k : !v, !m[index, tensor<41xi32>]"""
            for n, kind in enumerate(kinds)
        ),
        {"m": after} | {f"old_{kind}": row for kind, row in zip(kinds, old, strict=True)},
        **{"m": Memory(m), "v": v, "k": k},
        threads=64,
        atomic_bits=8 * v.itemsize,
    )

# Duplicates all apply, from all programs; what is out of bounds does nothing.
for dtype, shape, threads in (("i4", (7, 30), 96), ("f4", (300,), 128), ("f2", (90,), 32)):
    i, v = rng.integers(-2, 9, shape).astype("i4"), rng.integers(-4, 5, shape).astype(dtype)
    inside = (i >= 0) & (i < 7)
    cases.add(
        "%old = tile.atomic add %v, %m[%i] : !v, !m[!i]",
        {"m": (1 + 3 * np.bincount(i[inside], v[inside], 7)).astype(dtype)},
        **{"m": Memory(np.ones(7, dtype)), "i": i, "v": v},
        threads=threads,
        programs=3,
    )

# Each element draws a ticket of its own, and every thread sees a scalar's.
cases.add(
    """%tickets = tile.atomic add %ones, %m[%c0] : !ones, !m[index]
       %next = tile.atomic add %five, %m[%c0] : i32, !m[index]
       %seen = tile.broadcast %next : i32 -> !seen
       %beyond = tile.atomic add %five, %m[%c1] : i32, !m[index]""",
    {
        "tickets": Unordered(np.arange(10, 80, dtype="i4")),
        "seen": np.full(256, 80, "i4"),
        "beyond": np.int32(0),
        "m": np.array([85], "i4"),
    },
    **{"m": Memory(np.array([10], "i4")), "ones": np.ones(70, "i4"), "five": np.int32(5)},
    threads=128,
)

# Compare-and-swap looks at bits: a NaN matches itself, and -0 does not match 0.
for dtype in ("f4", "f2", "f8", "i4", "i1", "i8"):
    special = [np.nan, -0.0] if dtype[0] == "f" else [-1, 9]
    m, expected = np.array([[1, 2, *special, 5, 6], [1, 7, special[0], 0, 5, 6]], dtype)
    cases.add(
        "%old = tile.atomic_cas %expected, %v, %m[%i] mask %k : !v, !m[!i]",
        {
            "old": np.array([1, 2, *special, 0, 0], dtype),
            "m": np.array([10, 2, 12, special[1], 5, 6], dtype),
        },
        **{"m": Memory(m), "expected": expected, "v": np.arange(10, 16).astype(dtype)},
        i=np.array([0, 1, 2, 3, 4, 6], "i4"),
        k=np.array([1, 1, 1, 1, 0, 1], bool),
        atomic_bits=8 * m.itemsize,
    )

# Programs add to a total by a compare-and-swap loop; the last to finish sums what all stored.
cases.add(
    """%zero = arith.constant 0 : i32
       %one = arith.constant 1 : i32
       %last = arith.constant 4 : i32
       %done = scf.while (%guess = %zero) : (i32) -> i32 {
         %more = arith.addi %guess, %last : i32
         %found = tile.atomic_cas %guess, %more, %total[] : i32, !total[]
         %lost = arith.cmpi ne, %found, %guess : i32
         scf.condition(%lost) %found : i32
       } do {
       ^bb0(%found: i32):
         scf.yield %found : i32
       }
       tile.store %v, %parts[%id, %c0] : !v, !parts
       %ticket = tile.atomic add acq_rel %one, %count[] : i32, !count[]
       %is_last = arith.cmpi eq, %ticket, %last : i32
       scf.if %is_last {
         %all = tile.load %parts[%c0, %c0] : !parts -> tensor<5x100xi32>
         %sums = tile.reduce add %all axis 0 : tensor<5x100xi32> -> !v
         tile.store %sums, %out[%c0] : !v, !out
       }""",
    {
        "total": np.int32(20),
        "count": np.int32(5),
        "parts": np.tile(np.arange(100, dtype="i4"), (5, 1)),
        "out": 5 * np.arange(100, dtype="i4"),
    },
    **{name: Memory(np.array(0, "i4")) for name in ("total", "count")},
    parts=Memory(np.zeros((5, 100), "i4")),
    out=Memory(np.zeros(100, "i4")),
    v=np.arange(100, dtype="i4"),
    threads=64,
    programs=5,
)

cases.check()
