# RUN: rm -rf %t && mkdir %t && cd %t
# RUN: env PYTHONPATH=%project/test/Inputs:%project/tools/tile-bench TRITON_CACHE_DIR=%t/cache \
# RUN:   %python %s %build/test/bin/simt-launch

# The emulator runs another compiler's kernels, unchanged, to the right answer. That checks the
# model of AMD's intrinsics against code that was written for the hardware.

import math
import sys

import numpy as np
import triton
import triton.language as tl
from tile_bench.peers.triton_kernels import gelu_masked, gelu_whole, rmsnorm_row
from tile_bench.peers.triton_products import attention, matmul
from tiletest import attend, from_bf16, to_bf16, ulp_distance
from triton.language.extra import libdevice
from tritonlaunch import Launch

rng = np.random.default_rng(0)


def launch(chip, kernel, blocks, warps, arguments, constants, **options):
    """Updates the arrays among `arguments`, and returns the LLVM IR."""
    options["num_warps"] = warps
    return Launch(sys.argv[1], chip, kernel, [blocks], arguments, constants, **options).run().ir


def check_gelu(chip, kernel, data, *scalars):
    x = from_bf16(data).astype(np.float64)
    exact = x * 0.5 * np.vectorize(math.erfc)(-x / math.sqrt(2))
    ir = launch(chip, kernel, triton.cdiv(data.size, 1024), 4, (data, *scalars), {"BLOCK": 1024})
    np.testing.assert_allclose(from_bf16(data), exact, 2**-8, 2e-6, err_msg=chip)
    return ir


def check_rmsnorm(chip, dtype, width, rtol):
    x, y = rng.standard_normal((2, 3, width)).astype(dtype)
    gain = rng.standard_normal(width).astype(dtype)
    constants = {"WIDTH": width, "BLOCK": 1024}
    ir = launch(chip, rmsnorm_row, len(x), 8, (x, gain, y, np.float32(1e-6)), constants)
    wide = x.astype(np.float64)
    exact = wide / np.sqrt((wide * wide).mean(1, keepdims=True) + 1e-6) * gain
    np.testing.assert_allclose(y, exact, rtol, 1e-7, err_msg=chip)
    return ir


for chip in ("gfx942", "gfx1100"):
    every_bf16 = np.arange(65536, dtype=np.uint16)
    every_bf16[~np.isfinite(from_bf16(every_bf16))] = 0
    ir = check_gelu(chip, gelu_whole, every_bf16)
    ir += check_gelu(chip, gelu_masked, to_bf16(rng.standard_normal(2051)), np.int32(2051))
    ir += check_rmsnorm(chip, np.float16, 1009, 1e-3)
    ir += check_rmsnorm(chip, np.float32, 1024, 2e-6)
    for intrinsic in ("update.dpp", "readlane", "buffer.load", "buffer.store", "rsq"):
        assert intrinsic in ir, f"the kernels for {chip} no longer use {intrinsic}"


@triton.jit
def library_functions(x, out):
    i = tl.arange(0, 256)
    v = tl.load(x + i)
    tl.store(out + i, libdevice.sin(v))
    tl.store(out + 256 + i, libdevice.log(v))
    tl.store(out + 512 + i, libdevice.pow(v, v * 0 + 0.75))
    tl.store(out + 768 + i, libdevice.rsqrt(v))


# AMD's math library, from subnormal arguments to the largest.
for dtype, least, most in ((np.float32, -140, 127), (np.float64, -1060, 1023)):
    x = np.exp2(np.linspace(least, most, 256)).astype(dtype)
    out = np.zeros((4, 256), dtype)
    launch("gfx942", library_functions, 1, 4, (x, out), {})
    wide = x.astype(np.longdouble)
    exact = np.array([np.sin(wide), np.log(wide), wide**0.75, 1 / np.sqrt(wide)])
    distances = ulp_distance(out, exact.astype(dtype)).max(1)
    assert (distances <= 2).all(), (dtype, distances)


@triton.jit
def product_of_each_type(f16, bf16, f32, i8, addends, out, TF32: tl.constexpr):
    at = tl.arange(0, 32)[:, None] * 32 + tl.arange(0, 32)[None, :]
    for n in tl.static_range(5):
        source = (f16, bf16, f32, f32, i8)[n] + at
        a, b = tl.load(source), tl.load(source + 1024)
        sums = tl.load(addends + at)
        if n == 4:
            sums = tl.dot(a, b, sums.to(tl.int32), out_dtype=tl.int32).to(tl.float32)
        else:
            sums = tl.dot(a, b, sums, input_precision="tf32" if n == 3 and TF32 else "ieee")
        tl.store(out + n * 1024 + at, sums)


def check_types(chip, **options):
    factors, addends, out = (rng.integers(-99, 100, (n, 32, 32)).astype("f4") for n in (2, 1, 5))
    expected = (factors[0] @ factors[1] + addends).repeat(5, 0)
    arguments = factors.astype("f2"), to_bf16(factors), factors, factors.astype("i1"), addends, out
    ir = launch(chip, product_of_each_type, 1, 1, arguments, {"TF32": chip == "gfx942"}, **options)
    np.testing.assert_array_equal(out, expected, err_msg=chip)
    return ir


def check_matmul(chip, m, n, k):
    a, b = (rng.integers(-4, 5, shape).astype("f2") for shape in ((m, k), (k, n)))
    c = np.zeros((m, n), "f2")
    blocks = triton.cdiv(m, 64) * triton.cdiv(n, 64)
    arguments = a, b, c, *np.int32([m, n, k])
    ir = launch(chip, matmul, blocks, 4, arguments, {"TM": 64, "TN": 64, "TK": 32})
    np.testing.assert_array_equal(c, a.astype("f4") @ b, err_msg=chip)
    return ir


def check_attention(chip, length):
    q, k, v, o = rng.standard_normal((4, 1, length, 64)).astype("f2")
    arguments = q, k, v, o, np.int32(length), np.float32(0.125)
    constants = {"FEATURES": 64, "TQ": 64, "TK": 32}
    ir = launch(chip, attention, triton.cdiv(length, 64), 2, arguments, constants)
    np.testing.assert_allclose(o, attend(q, k, v, 0.125), 2e-3, 2e-3, err_msg=chip)
    return ir


# Between them, these use every matrix instruction that the emulator has for AMD.
FLOAT_MFMAS = "32x32x8f16 16x16x16f16 32x32x8bf16 16x16x16bf16 32x32x2f32 16x16x4f32"
for chip, family, instructions in (
    ("gfx90a", "mfma", f"{FLOAT_MFMAS} 32x32x8i8 16x16x16i8"),
    ("gfx942", "mfma", f"{FLOAT_MFMAS} 32x32x16.i8 16x16x32.i8 32x32x4.xf32 16x16x8.xf32"),
    ("gfx1100", "wmma", "16x16x16.f16 16x16x16.bf16 16x16x16.iu8"),
):
    assert family in check_matmul(chip, 70, 80, 112)
    assert family in check_attention(chip, 100)
    ir = "".join(
        check_types(chip, matrix_instr_nonkdim=size)
        for size in ((16, 32) if family == "mfma" else (16,))
    )
    for instruction in instructions.split():
        assert instruction in ir, f"the kernels for {chip} no longer use {instruction}"
