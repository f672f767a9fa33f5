# RUN: %python %s
import numpy as np
from tiletest import EXAMPLES, Program

program = Program(EXAMPLES / "embedding.mlir")
rng = np.random.default_rng(0)

ids = np.array([3, 0, 3, -1, 19, 20, 2**31 - 1, 7, 7, 1, 12], "i4")
known = (ids >= 0) & (ids < 20)
for width in (131, 300):
    table = rng.standard_normal((20, width)).astype("f4")
    y = np.ones((len(ids), width), "f4")
    for result in program.run_everywhere(table, ids, y):
        result.expect(2, table[ids * known] * known[:, None], what=width)

# Each 16 bytes of y take one store, one access to the table and at most one to the ids.
table, ids, y = np.zeros((20, 256), "f4"), np.arange(16, dtype="i4"), np.ones((16, 256), "f4")
for stats in program.count_everywhere(table, ids, y):
    assert stats["global_accesses"] <= 3 * y.nbytes / 16, stats
