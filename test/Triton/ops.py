# RUN: rm -rf %t && %triton %s %t
# RUN: %newest_triton %s %t
"""The ops on values."""

import math

import numpy as np
import triton
import triton.language as tl
from imported import convert, run, specialize
from tiletest import Program, targets_with
from triton.language.extra import libdevice

rng = np.random.default_rng(0)
ONE = ["sm_90"]


@triton.jit
def put(y, row, values):
    """Stores up to 64 values in a row of `y`."""
    tl.store(y + row * 64 + tl.arange(0, values.numel), tl.ravel(values))


def expect_rows(results, number, rows, **tolerances):
    for result in results:
        actual = result[number].reshape(-1, 64)
        for row, expected in enumerate(map(np.ravel, rows)):
            where = f"row {row} on {result.engine}"
            np.testing.assert_allclose(
                actual[row, : len(expected)], expected, err_msg=where, **{"rtol": 0, **tolerances}
            )


@triton.jit
def rearrange(x, y):
    v = tl.load(x + tl.arange(0, 32))
    block = v.reshape(2, 4, 4)
    put(y, 0, tl.permute(block, (2, 0, 1)))
    put(y, 1, tl.join(block, -block))
    even, odd = tl.split(v.reshape(4, 4, 2))
    put(y, 2, even * 100 + odd)
    put(y, 3, tl.sort(tl.cat(v, v + 1, can_reorder=True)))
    put(y, 4, tl.gather(v.reshape(4, 8), (v % 4).reshape(4, 8), 0))
    put(y, 5, tl.histogram(v % 8, 8, mask=v > 20))
    put(y, 6, tl.flip(block, 1))
    put(y, 7, tl.load(tl.interleave(x + tl.arange(0, 4), x + 8 + tl.arange(0, 4))))


x = rng.integers(0, 100, 32, "i4")
block, pairs, wide = x.reshape(2, 4, 4), x.reshape(-1, 2), x.reshape(4, 8)
rows = [
    block.transpose(2, 0, 1),
    np.stack([block, -block], -1),
    pairs @ [100, 1],
    np.sort(np.r_[x, x + 1]),
    np.take_along_axis(wide, wide % 4, 0),
    np.bincount(x[x > 20] % 8, minlength=8),
    block[:, ::-1],
    x[[0, 8, 1, 9, 2, 10, 3, 11]],
]
expect_rows(run(rearrange, (1,), x, np.zeros(8 * 64, "i4")), 1, rows)


@triton.jit
def large(x, y):
    """Sorting takes more axes than a tile has, and the others go through memory."""
    at = tl.program_id(0) * 512 + tl.arange(0, 512)
    v = tl.load(x + at)
    tl.store(y + at, tl.sort(v))
    tl.store(y + 1024 + at, tl.gather(v, v, 0))
    tl.store(y + 2048 + at, tl.histogram(v, 512))


x = rng.integers(0, 512, (2, 512), "i4")
for result in run(large, (2,), x, np.zeros(3072, "i4"), targets=ONE):
    counts = [np.bincount(row, minlength=512) for row in x]
    result.expect(1, np.ravel([np.sort(x), np.take_along_axis(x, x, 1), counts]))


@triton.jit
def compose(a0, b0, a1, b1):
    return a0 * a1, a1 * b0 + b1


@triton.jit
def further(a, b):
    if tl.abs(a) > tl.abs(b):
        return a
    return b


@triton.jit
def halve_or_triple(n):
    if n % 2 == 0:
        return n // 2
    return 3 * n + 1


@triton.jit(noinline=True)
def first_positive(x, n):
    if n <= 0:
        return -1
    return tl.argmax(tl.load(x + tl.arange(0, 32)) > 0, 0) + n


@triton.jit
def combine(x, y):
    v = tl.load(x + tl.arange(0, 32)).reshape(4, 8)
    put(y, 0, tl.argmin(v, 1))
    put(y, 1, tl.xor_sum(v, 0))
    put(y, 2, tl.cumsum(v, 1, reverse=True))
    put(y, 3, tl.associative_scan((v % 2 + 1, v), 1, compose)[1])
    put(y, 4, tl.associative_scan((v % 2 + 1, v), 0, compose, reverse=True)[1])
    put(y, 5, tl.reduce(v, 1, further))
    put(y, 6, tl.map_elementwise(halve_or_triple, tl.abs(v)))
    put(y, 7, tl.umulhi(v.to(tl.uint32), tl.full((4, 8), 1000, tl.uint32)))
    for n in range(2):
        tl.store(y + 8 * 64 + n, first_positive(x, n))


def recur(v):
    h = v.copy()
    for k in range(1, len(v)):
        h[k] += (np.fmod(v[k], 2) + 1) * h[k - 1]
    return h


v = (rng.permutation(32) + 1).astype("i4").reshape(4, 8) * rng.choice([-1, 1], (4, 8)).astype("i4")
rows = [
    v.argmin(1),
    np.bitwise_xor.reduce(v),
    v[:, ::-1].cumsum(1)[:, ::-1],
    recur(v.T).T,
    recur(v[::-1])[::-1],
    v[range(4), abs(v).argmax(1)],
    np.where(v % 2, 3 * abs(v) + 1, abs(v) // 2),
    v.view("u4").astype("u8") * 1000 >> 32,
    [-1, np.argmax(v > 0) + 1],
]
expect_rows(run(combine, (1,), v, np.zeros(9 * 64, "i4")), 1, rows)
expect_rows(run(combine, (1,), v, np.zeros(9 * 64, "i4"), optimize=False, targets=ONE), 1, rows)


@triton.jit
def exact(x, y):
    v, w = tl.load(x + tl.arange(0, 64)), tl.load(x + 64 + tl.arange(0, 64))
    put(y, 0, tl.sqrt_rn(v))
    put(y, 1, tl.div_rn(v, w))
    put(y, 2, tl.clamp(v, -1.0, 2.0))
    put(y, 3, tl.clamp(v, -1.0, 2.0, tl.PropagateNan.ALL))
    put(y, 4, v.to(tl.float16, fp_downcast_rounding="rtz"))
    put(y, 5, libdevice.nextafter(v, w))
    put(y, 6, libdevice.ldexp(v, tl.arange(0, 64) * 9 - 280))
    put(y, 7, libdevice.signbit(w) + 2 * libdevice.isinf(v) + 4 * libdevice.isnan(v))
    put(y, 8, libdevice.llrint(w * 3) + libdevice.float2int_rd(w) * 100)
    put(y, 9, libdevice.popc(tl.arange(0, 64)) + libdevice.ffs(tl.arange(0, 64)) * 10)


v = np.r_[0, -0.0, np.inf, np.nan, -1, 1e-42, 3e-30, 1e38, 70000, rng.random(55) * 5].astype("f4")
w = rng.standard_normal(64).astype("f4")
with np.errstate(all="ignore"):
    half = v.astype("f2")
    rows = [
        np.sqrt(v),
        v / w,
        np.fmin(np.fmax(v, -1), 2),
        np.clip(v, -1, 2),
        np.where(abs(half) > abs(v), np.nextafter(half, np.float16(0)), half),
        np.nextafter(v, w),
        np.ldexp(v, np.arange(64) * 9 - 280),
        np.signbit(w) + 2 * np.isinf(v) + 4 * np.isnan(v),
        np.rint(w * 3) + np.floor(w) * 100,
        [n.bit_count() + (n & -n).bit_length() * 10 for n in range(64)],
    ]
results = run(exact, (1,), np.r_[v, w], np.zeros(640, "f4"), targets=["sm_90", "gfx942"])
expect_rows(results, 1, rows)


@triton.jit
def library(x, y):
    v = tl.load(x + tl.arange(0, 64))
    put(y, 0, libdevice.tanh(v))
    put(y, 1, libdevice.pow(v, v))
    put(y, 2, libdevice.log1p(v))
    put(y, 3, libdevice.hypot(v * 1e30, 1e30) * 1e-30)
    put(y, 4, libdevice.normcdf(v))
    put(y, 5, libdevice.fast_expf(v))
    put(y, 6, libdevice.atan2(v, -v))
    put(y, 7, tl.sqrt_rn(v) + tl.sin(v) + tl.sigmoid(v))


v = rng.random(64, "f4") * 3 + 0.1
rows = [
    np.tanh(v),
    v**v,
    np.log1p(v),
    np.hypot(v, 1),
    [0.5 * math.erfc(-x / 2**0.5) for x in v],
    np.exp(v),
    np.arctan2(v, -v),
    np.sqrt(v) + np.sin(v) + 1 / (1 + np.exp(-v)),
]
results = run(library, (1,), v, np.zeros(512, "f4"), targets=targets_with(math_library=True))
expect_rows(results, 1, rows, rtol=1e-5)


@triton.jit
def product(a, b, c, PRECISION: tl.constexpr):
    at = tl.arange(0, 32)[:, None] * 32 + tl.arange(0, 32)[None, :]
    tl.store(c + at, tl.dot(tl.load(a + at), tl.load(b + at).T, input_precision=PRECISION))


a = rng.integers(-100, 100, (32, 32), "i1")
for result in run(product, (1,), a, a, np.zeros(1024, "i4"), None, targets=ONE):
    result.expect(2, (a.astype("i4") @ a.T).ravel())
for precision in ("tf32", "tf32x3", "ieee"):
    ttir, _ = specialize(product, v, v, v, precision)
    assert ("tile.tf32" in convert(ttir)) == (precision == "tf32")


@triton.jit
def talk(x):
    v = tl.load(x + tl.arange(0, 2))
    tl.device_print("{v}", v, v.to(tl.uint32))
    tl.device_assert(v < 5, "too large")


program = Program(specialize(talk, a.astype("i4"), debug=True)[0])
printed = program.run(np.array([-1, 2], "i4"), 1, 1, 1, target="sm_90").stdout
assert printed == "pid (0, 0, 0) {v}: [-1, 2], [4294967295, 2]\n", printed
program.expect_error("ops.py:", np.array([1, 7], "i4"), 1, 1, 1, targets=["reference", *ONE])
