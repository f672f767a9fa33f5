# RUN: rm -rf %t && mkdir %t && cd %t
# RUN: env PYTHONPATH=%project/test/Inputs:%project/tools/tile-bench TRITON_CACHE_DIR=%t/cache \
# RUN:   %python %s %build/test/bin/simt-launch

# The emulator runs another compiler's kernels, unchanged, to the right answer. That checks the
# model of AMD's intrinsics against code that was written for the hardware.

import math
import subprocess
import sys
from pathlib import Path

import numpy as np
import triton
import triton.language as tl
from tile_bench.peers.triton_kernels import gelu_masked, gelu_whole, rmsnorm_row
from tiletest import from_bf16, to_bf16, ulp_distance
from triton.backends.compiler import GPUTarget
from triton.language.extra import libdevice

WAVE_SIZES = {"gfx942": 64, "gfx1100": 32}
TYPES = {"uint16": "bf16", "float16": "fp16", "float32": "fp32", "float64": "fp64", "int32": "i32"}
rng = np.random.default_rng(0)


def launch(chip, kernel, blocks, warps, arguments, constants):
    """Updates the arrays among `arguments`, and returns the LLVM IR."""
    signature, hints, words = {}, {}, []
    for number, (name, argument) in enumerate(zip(kernel.arg_names, arguments, strict=False)):
        signature[name] = TYPES[argument.dtype.name]
        if argument.ndim == 0:
            words.append(str(argument.view("u4")))
            continue
        signature[name] = "*" + signature[name]
        # The second hint allows buffer instructions.
        hints[(number,)] = [["tt.divisibility", 16], ["tt.pointer_range", 32]]
        words.append(f"{name}.bin")
        argument.tofile(words[-1])
    signature |= dict.fromkeys(constants, "constexpr")
    compiled = triton.compile(
        triton.compiler.ASTSource(kernel, signature, constants, hints),
        GPUTarget("hip", chip, WAVE_SIZES[chip]),
        {"num_warps": warps},
    )
    Path("kernel.ll").write_text(compiled.asm["llir"])
    command = [sys.argv[1], "kernel.ll", f"--target={chip}", f"--kernel={compiled.name}"]
    command += [f"--blocks={blocks}", f"--block-size={warps * WAVE_SIZES[chip]}"]
    command += [f"--shared-bytes={compiled.metadata.shared}"]
    # Triton adds two pointers to scratch memory, which these kernels do not use.
    subprocess.run([*command, *words, "0", "0"], check=True)
    for argument, word in zip(arguments, words, strict=True):
        if argument.ndim:
            argument[...] = np.fromfile(word, argument.dtype).reshape(argument.shape)
    return compiled.asm["llir"]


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


for chip in WAVE_SIZES:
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
