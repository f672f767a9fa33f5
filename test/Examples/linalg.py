# RUN: %python %s
"""The linalg examples give the results of upstream's lowering to the CPU, in one launch each."""

import numpy as np
from tiletest import EXAMPLES, Program
from upstream_cpu import run_on_cpu

random = np.random.default_rng(8)


def check(name, shape, *inputs, **tolerance):
    path = EXAMPLES / "linalg" / f"{name}.mlir"
    expected = run_on_cpu(path, *inputs).reshape(shape)
    arguments = [*inputs, np.full(shape, np.nan, np.float32)]
    for result in Program(path).run_everywhere(*arguments, every_variant=False):
        result.expect(len(inputs), expected, **tolerance)
    return Program(path).run(*arguments, target="sm_90", stats=True).stats


def integers(*shape, dtype=np.float32):
    """Their sums are exact in any order."""
    return random.integers(-8, 9, shape).astype(dtype)


check("bias_relu_sum", 5, integers(5, 301), integers(301))
stats = check("bias_relu_sum", 8, integers(8, 1024), integers(1024))
assert stats["launches"] == 1, stats
assert stats["global_bytes"] / stats["global_accesses"] > 15.9, stats
assert stats["sectors"] <= stats["ideal_sectors"] + 8, stats

x = random.normal(0, 3, (6, 301)).astype(np.float32)
x[1] -= 1000
x[2, ::2] = -np.inf
assert check("softmax", x.shape, x, rtol=1e-5)["launches"] == 1

a, b = integers(33, 72, dtype=np.float16), integers(72, 136, dtype=np.float16)
assert check("matmul", (33, 136), a, b)["launches"] == 1
