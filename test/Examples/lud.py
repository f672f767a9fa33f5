# RUN: %python %s
import numpy as np
from tiletest import EXAMPLES, Program, targets_with

program = Program(EXAMPLES / "lud.mlir")
rng = np.random.default_rng(0)

for n in (53, 1, 15, 16, 17, 256):
    # A dominant diagonal needs no pivoting.
    a = (rng.uniform(-1, 1, (n, n)) + n * np.eye(n)).astype("f4")
    for result in program.run_everywhere(a, targets=targets_with(speed=n > 53)):
        lu = result[0].astype(np.float64)
        product = (np.tril(lu, -1) + np.eye(n)) @ np.triu(lu)
        np.testing.assert_allclose(product, a, 5e-6, 5e-6, err_msg=f"{n} on {result.engine}")

# Three steps of three launches, and the last diagonal block: none of them copies.
assert program.run(a[:53, :53].copy(), stats=True).stats["launches"] == 10

program.expect_error("the matrix must be square", a[:17, :16].copy())
