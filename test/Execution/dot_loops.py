# RUN: %python %s
# Loops of loads and products, which the compiler overlaps. Small integers sum exactly.
import numpy as np
from packed import Cases, Memory
from targets import DOT_TARGETS

rng = np.random.default_rng(0)
cases = Cases()
M, N, STEP = 64, 32, 32


def make(*shape, dtype="f2"):
    return rng.integers(-3, 4, shape).astype(dtype)


def load(name, shape, at, turned=False, element="f16", pad=""):
    """Defines `%name_tile` of `shape`. If `turned`, memory holds its transpose."""
    tile, stored = (f"tensor<{x}x{y}x{element}>" for x, y in (shape, shape[::-1]))
    if not turned:
        return f"%{name}_tile = tile.load %{name}[{at[0]}, {at[1]}] {pad} : !{name} -> {tile}"
    return f"""%{name}_stored = tile.load %{name}[{at[1]}, {at[0]}] {pad} : !{name} -> {stored}
        %{name}_tile = tile.transpose %{name}_stored [1, 0] : {stored} -> {tile}"""


def loop(turned=(False, False), element="f16", pad="", before="", after=""):
    """Sums products over `%from` to `%to` into `%r`."""
    sums, zero = (
        (f"tensor<{M}x{N}xi32>", "0") if element == "i8" else (f"tensor<{M}x{N}xf32>", "0.0")
    )
    return f"""%step = arith.constant {STEP} : index
        %zeros = arith.constant dense<{zero}> : {sums}
        {before}
        %r = scf.for %at = %from to %to step %step iter_args(%sums = %zeros) -> {sums} {{
          {load("a", (M, STEP), ("%c0", "%at"), turned[0], element, pad)}
          {load("b", (STEP, N), ("%at", "%c0"), turned[1], element, pad)}
          %more = tile.dot %a_tile, %b_tile, %sums
              : tensor<{M}x{STEP}x{element}>, tensor<{STEP}x{N}x{element}> -> {sums}
          {after}
          scf.yield %more : {sums}
        }}"""


def add(body, expected, a, b, start=0, end=None, **values):
    bounds = {"from": start, "to": end or max(a.shape)}
    cases.add(body, expected, a=Memory(a), b=Memory(b), **bounds, **values)


# Program n makes n trips: none, fewer than there are stages, and more.
a, b = make(M, 7 * STEP), make(7 * STEP, N)
partial = np.float32([a[:, : n * STEP] @ b[: n * STEP] for n in range(8)])
cases.add(
    loop(before="%from = arith.constant 0 : index\n%to = arith.muli %id, %step : index")
    + f"\ntile.store %r, %c[%id, %c0, %c0] : tensor<{M}x{N}xf32>, !c",
    {"c": partial},
    a=Memory(a),
    b=Memory(b),
    c=Memory(np.full_like(partial, np.nan)),
    programs=8,
)

# Transposed operands, with a last trip that is partly outside.
for turned, element in (
    ((True, False), "f16"),
    ((False, True), "f16"),
    ((True, True), "f16"),
    ((False, True), "i8"),
    ((False, False), "i8"),
):
    narrow, wide = ("i1", "i4") if element == "i8" else ("f2", "f4")
    a, b = make(M, 144, dtype=narrow), make(144, N, dtype=narrow)
    stored = (x.T.copy() if turn else x for x, turn in zip((a, b), turned, strict=True))
    add(loop(turned, element), {"r": a.astype(wide) @ b}, *stored)

# Tiles that leave the arrays at both ends, with a pad that no copy fills in by itself.
a, b = make(M - 8, 72), make(72, N - 8)
wide_a = np.pad(a, ((0, 8), (8, 16)), constant_values=2)
wide_b = np.pad(b, ((8, 16), (0, 8)), constant_values=2)
add(loop(pad="pad %two"), {"r": wide_a.astype("f4") @ wide_b}, a, b, -8, two=np.float16(2))

# Each trip writes what the next one reads, so no load may go ahead.
a, b = make(M, 4 * STEP), make(4 * STEP, N)
repeated = np.tile(a[:, :STEP], 4)
pass_on = f"""%next = arith.addi %at, %step : index
    tile.store %a_tile, %a[%c0, %next] : tensor<{M}x{STEP}xf16>, !a"""
add(loop(after=pass_on), {"r": repeated.astype("f4") @ b, "a": repeated}, a, b)

# On Apple, a factor that waits for the loop would leave no room to rearrange another.
x, w, q, y = make(32, 64), make(64, 192), make(128, 64), make(64, 16)
cases.add(
    """%zeros_r = arith.constant dense<0.0> : !r
    %zeros_s = arith.constant dense<0.0> : !s
    %r, %s = scf.for %trip = %c0 to %trips step %c1 iter_args(%u = %zeros_r, %v = %zeros_s)
        -> (!r, !s) {
      %left = tile.load %x[%trip, %c0, %c0] : !x -> tensor<32x64xf16>
      %right = tile.load %y[%trip, %c0, %c0] : !y -> tensor<64x16xf16>
      %more_u = tile.dot %left, %w, %u : tensor<32x64xf16>, !w -> !r
      %more_v = tile.dot %q, %right, %v : !q, tensor<64x16xf16> -> !s
      scf.yield %more_u, %more_v : !r, !s
    }""",
    {"r": x.astype("f4") @ w, "s": q.astype("f4") @ y},
    x=Memory(x[None]),
    y=Memory(y[None]),
    q=q,
    w=w,
    trips=1,
    threads=256,
)

cases.check(among=DOT_TARGETS)
