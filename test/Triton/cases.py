# RUN: rm -rf %t && %triton %s %t
# RUN: %newest_triton %s %t
"""Each case of Inputs/kernels.py, specialised for its own launch and run on a smaller one."""

import math

import numpy as np
from imported import run_ir, specialize
from kernels import CASES, EPS
from targets import FULL, TARGETS
from tiletest import from_bf16, targets_with, to_bf16

# The other tests cover the other targets.
AMONG = TARGETS if FULL else ["sm_90", "gfx942", "vulkan", "apple"]

rng = np.random.default_rng(0)


def normal(dtype, *shape):
    return rng.standard_normal(shape).astype(dtype)


def cdiv(size, step):
    return -(-size // step)


def shrink(size, ragged, multiple):
    """A size that keeps Triton's hint of divisibility."""
    return multiple if size % 16 == 0 else ragged


def gelu_whole(data, *sizes):
    n = 2048 if len(sizes) == 1 else shrink(sizes[0], 1501, 1504)
    bits = to_bf16(normal("f4", 2048))
    x = from_bf16(bits).astype("f8")
    x[:n] *= 0.5 * (1 + np.vectorize(math.erf)(x[:n] / 2**0.5))
    return (2,), [bits, *[n] * (len(sizes) - 1)], 0, x, 8e-3


def rmsnorm_row(src, gain, dst, eps, width, block):
    x, g = (normal(src.dtype.name.replace("fp", "float"), n, width) for n in (3, 1))
    wide = x.astype("f8")
    expected = wide / np.sqrt((wide * wide).mean(1, keepdims=True) + EPS) * g
    return (3,), [x, g, np.zeros_like(x), EPS], 2, expected, 1e-3 if x.itemsize == 2 else 1e-5


def layernorm_row(src, gain, bias, dst, eps, width):
    x, g, b = (normal("f2", n, width) for n in (2, 1, 1))
    centred = x - x.astype("f8").mean(1, keepdims=True)
    expected = centred / np.sqrt(centred.var(1, keepdims=True) + EPS) * g + b
    return (2,), [x, g, b, np.zeros_like(x), EPS], 3, expected, 1e-3


def softmax_row(src, dst, width, block):
    x = normal("f4", 3, width)
    weights = np.exp(x.astype("f8"))
    return (3,), [x, np.zeros_like(x), width], 1, weights / weights.sum(1, keepdims=True), 1e-6


def softmax_static(*arguments):
    grid, arguments, *rest = softmax_row(*arguments)
    return grid, arguments[:2], *rest


def cumsum_row(src, dst, width, block):
    x = normal("f4", 3, 1008)
    return (3,), [x, np.zeros_like(x), 1008], 1, x.astype("f8").cumsum(1), 1e-4


def transpose_tile(src, dst, rows, cols, tile):
    x = normal("f4", shrink(rows, 70, 80), shrink(cols, 130, 144))
    return (2, 3), [x, np.zeros_like(x), *x.shape], 1, x.T, 0


def matmul(lhs, rhs, out, m, n, k, *tiles):
    m, n, k = shrink(m, 130, 144), shrink(n, 41, 48), shrink(k, 100, 80)
    a, b = normal("f2", m, k), normal("f2", k, n)
    return (2, 1), [a, b, np.zeros((m, n), "f2"), m, n, k], 2, a.astype("f8") @ b, 2e-3


def attention(queries, keys, values, out, seq, scale, dim, *tiles):
    q, k, v = (normal("f2", 1, 144, dim) for _ in range(3))
    weights = np.tril(np.exp(q.astype("f8") @ k.transpose(0, 2, 1) * scale))
    expected = weights / weights.sum(2, keepdims=True) @ v
    return (2, 1), [q, k, v, np.zeros_like(q), 144, scale], 3, expected, 3e-3


def histogram_block(*arguments):
    samples = rng.integers(0, 256, 1504, dtype="i4")
    return (2,), [samples, np.zeros(256, "i4"), 1504], 1, np.bincount(samples, minlength=256), 0


def lu_update(matrix, n, pivot, block):
    a = normal("f4", 64, 64)
    expected = a.astype("f8")
    expected[32:, 32:] -= expected[32:, 16:32] @ expected[16:32, 32:]
    return (2, 2), [a, 64, 16], 0, expected, 1e-5


gelu_masked, rmsnorm_chunked, histogram_private = gelu_whole, rmsnorm_row, histogram_block

for name, (kernel, example, options) in CASES.items():
    ttir, _ = specialize(kernel, *example, **options)
    grid, arguments, output, expected, tolerance = globals()[kernel.__name__](*example)
    arguments = [a.reshape(-1) if isinstance(a, np.ndarray) else a for a in arguments]
    targets = targets_with(speed=kernel.__name__ in ("matmul", "attention"), among=AMONG)
    for result in run_ir(ttir, grid, arguments, gathers=0, targets=targets):
        if result[output].dtype == np.uint16:
            result.outputs[output] = from_bf16(result[output])
        result.expect(output, expected.reshape(-1), rtol=tolerance, atol=tolerance, what=name)
