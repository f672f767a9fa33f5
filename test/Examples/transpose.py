# RUN: %python %s
import numpy as np
from tiletest import EXAMPLES, Program

program = Program(EXAMPLES / "transpose.mlir")

for shape in ((67, 131), (72, 200)):
    x = np.arange(np.prod(shape), dtype="f4").reshape(shape)
    y = np.full(shape[::-1], -1, "f4")
    for result in program.run_everywhere(x, y):
        result.expect(1, x.T, what=shape)

# These sizes, like 1000, are multiples of 8 but not of the tile.
for stats in program.count_everywhere(x, y):
    assert stats["global_bytes"] == 16 * stats["global_accesses"], stats
    assert stats["sectors"] <= 1.05 * stats["ideal_sectors"], stats
    assert stats["bank_conflicts"] == 0, stats

program.expect_error("y must have the transposed shape of x", x, x.copy(), targets=["reference"])
