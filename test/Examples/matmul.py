# RUN: %python %s
import numpy as np
from targets import DOT_TARGETS, MATRIX_CHIPS
from tiletest import EXAMPLES, At, Program, targets_with

program = Program(EXAMPLES / "matmul.mlir")
rng = np.random.default_rng(0)
QUICK = targets_with(speed=True, among=DOT_TARGETS)


def check(m, n, k, offsets=(0, 0, 0), targets=QUICK):
    # Small integers sum exactly in any grouping.
    a, b = (rng.integers(-4, 5, shape).astype("f2") for shape in ((m, k), (k, n)))
    arrays = map(At, (a, b, np.full((m, n), np.nan, "f2")), offsets)
    for result in program.run_everywhere(*arrays, targets=targets, every_variant=False):
        result.expect(2, (a.astype("f4") @ b.astype("f4")).astype("f2"), what=(m, n, k, offsets))


check(37, 51, 19, targets=DOT_TARGETS)
check(136, 200, 72)
for depth in (0, 1, 8):
    check(9, 16, depth)
# A full tile and an edge, with more trips than stages.
check(128, 264, 392, targets=MATRIX_CHIPS)
check(24, 40, 136, offsets=(3, 1, 5), targets=MATRIX_CHIPS)

a, b, c = (np.ones(shape, "f2") for shape in ((128, 128), (128, 256), (128, 256)))
for stats in program.count_everywhere(a, b, c, targets=MATRIX_CHIPS):
    assert stats["bank_conflicts"] == 0, stats
    assert stats["sectors"] <= 1.5 * stats["ideal_sectors"], stats

a = np.zeros((2, 3), "f2")
program.expect_error("b must have a row for each column of a", a, a, a, targets=["reference"])
program.expect_error("c must have the rows of a", a, a.T.copy(), a, targets=["reference"])
