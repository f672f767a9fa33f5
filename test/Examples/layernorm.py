# RUN: %python %s
import numpy as np
from tiletest import EXAMPLES, At, Program

rng = np.random.default_rng(0)


def normalise(rows, eps):
    wide = rows.astype(np.float64)
    return (wide - wide.mean(1, keepdims=True)) / np.sqrt(wide.var(1, keepdims=True) + eps)


layernorm = Program(EXAMPLES / "layernorm.mlir")
x, y = rng.standard_normal((2, 3, 4096)).astype("f2")
# The mean of these squares would cancel against the square of their mean.
x[1] += 1000
x[2] = 3
scale, bias = rng.standard_normal((2, 4096)).astype("f2")
for arguments in ((x, scale, bias, y), (At(x, 1), scale, bias, At(x, 1))):
    for result in layernorm.run_everywhere(*arguments, 1e-5):
        result.expect(3, normalise(x, 1e-5) * scale + bias, rtol=1e-3, atol=1e-3)
for stats in layernorm.count_everywhere(x, scale, bias, y, 1e-5):
    assert stats["global_bytes"] == 16 * stats["global_accesses"], stats
    assert stats["barriers"] == 2 * len(x), stats

apply = Program(EXAMPLES / "layernorm_apply.mlir")
for rows, width, shards in ((1, 1152, 1), (4, 96, 3), (3, 403, 2)):
    whole = (2 + rng.standard_normal((rows, shards, width))).astype("f2")
    wide = whole.astype(np.float64)
    moments = np.stack([wide.mean(2), wide.var(2) * width], 2).astype("f4")
    x = whole[:, 0].copy()
    scale, bias = rng.standard_normal((2, width)).astype("f2")
    exact = normalise(whole.reshape(rows, -1), 1e-6)[:, :width] * scale + bias
    for result in apply.run_everywhere(x, scale, bias, moments, np.zeros_like(x)):
        result.expect(4, exact, rtol=4e-3, atol=4e-3, what=x.shape)
apply.expect_error(
    "bias must be as wide as x", x, scale, bias[1:], moments, x, targets=["reference"]
)
