# RUN: %python %s
import numpy as np
from tiletest import EXAMPLES, At, Program

program = Program(EXAMPLES / "rmsnorm.mlir")
rng = np.random.default_rng(0)
EPS = 1e-6

for name, dtype, rtol in (("f16", np.float16, 1e-3), ("f32", np.float32, 2e-6)):
    for width in (1009, 1024):
        entry = f"rmsnorm_{name}_{width}"
        x, y = rng.standard_normal((2, 5, width)).astype(dtype)
        w = rng.standard_normal(width).astype(dtype)
        wide = x.astype(np.float64)
        exact = wide / np.sqrt((wide * wide).mean(1, keepdims=True) + EPS) * w
        for what, arguments in {
            "apart": (x, w, y),
            "in place": (x, w, x),
            "misaligned": (At(x, 1), At(w, 3), At(y, 2)),
        }.items():
            for result in program.run_everywhere(*arguments, EPS, entry=entry):
                result.expect(2, exact, rtol=rtol, atol=1e-7, what=what)

# An update in place takes the fast version: 16 bytes an access, one barrier a row.
for stats in program.count_everywhere(x, w, x, EPS, entry=entry):
    assert stats["global_bytes"] == 16 * stats["global_accesses"], stats
    assert stats["barriers"] == 5, stats

program.expect_error("must have the same number of rows", x, w, y[:4], EPS, entry=entry)
