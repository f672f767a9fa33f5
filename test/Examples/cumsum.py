# RUN: %python %s
import numpy as np
from tiletest import EXAMPLES, Program

program = Program(EXAMPLES / "cumsum.mlir")
rng = np.random.default_rng(0)

# Sums of small integers are exact in any grouping.
for width in (3100, 33, 1024):
    x = rng.integers(-9, 10, (3, width)).astype("f4")
    y = x if width == 1024 else np.zeros_like(x)
    for result in program.run_everywhere(x, y):
        result.expect(1, x.cumsum(1), what=width)

program.expect_error("y must have the shape of x", x, x[1:], targets=["reference"])
