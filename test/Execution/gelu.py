# RUN: %python %s
import math

import numpy as np
from tiletest import EXAMPLES, At, Program, from_bf16, to_bf16

program = Program(EXAMPLES / "gelu.mlir")
rng = np.random.default_rng(0)


def check(entry, shape, offset=0):
    data = to_bf16(rng.standard_normal(shape) * 2)
    x = from_bf16(data).astype(np.float64)
    exact = x * 0.5 * (1 + np.vectorize(math.erf, otypes="d")(x / math.sqrt(2)))
    for result in program.run_everywhere(At(data, offset), entry=entry):
        # Half a bf16 step, and what 1 + erf loses to cancellation in f32.
        np.testing.assert_allclose(from_bf16(result[0]), exact, 2**-8, 2e-6, err_msg=result.target)


for length in (0, 1, 1023, 4096, 100003):
    check("gelu", length)
for offset in (1, 3, 4):
    check("gelu", 4099, offset)
for rows, offset in ((0, 0), (3, 0), (3, 1)):
    check("gelu_rows", (rows, 1024), offset)

# A ragged length keeps wide accesses.
for stats in program.count_everywhere(np.zeros(100003, np.uint16), entry="gelu"):
    assert stats["global_bytes"] == 2 * 2 * 100003, stats
    assert stats["global_bytes"] / stats["global_accesses"] >= 14, stats
    assert stats["barriers"] == 0, stats
