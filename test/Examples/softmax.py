# RUN: %python %s
import numpy as np
from tiletest import EXAMPLES, Program

program = Program(EXAMPLES / "softmax.mlir")
rng = np.random.default_rng(0)

for width in (1000, 1, 1024, 2049):
    x = rng.standard_normal((6, width)).astype("f4")
    x[1] = x[1] * 30 + 1e4
    x[2] = -3e38
    # All but the last is masked out, so that whole tiles hold no finite value.
    x[3, :-1] = -np.inf
    x[4, ::2] = 3e38
    x[5, width // 2] = np.nan
    e = np.exp(x.astype(np.float64) - x.max(1, keepdims=True))
    y = x if width == 1024 else np.zeros_like(x)
    for result in program.run_everywhere(x, y):
        result.expect(1, e / e.sum(1, keepdims=True), rtol=2e-5, atol=1e-30, what=width)

x = np.zeros((2, 1000), "f4")
for stats in program.count_everywhere(x, x.copy()):
    assert stats["global_bytes"] == 16 * stats["global_accesses"], stats

program.expect_error("y must have the shape of x", x, x[:, 1:], targets=["reference"])
