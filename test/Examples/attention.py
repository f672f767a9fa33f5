# RUN: %python %s
import numpy as np
from targets import DOT_TARGETS, MATRIX_CHIPS
from tiletest import EXAMPLES, At, Program, attend, targets_with

program = Program(EXAMPLES / "attention.mlir")
rng = np.random.default_rng(0)
QUICK = targets_with(speed=True, among=DOT_TARGETS)


def check(heads, length, features, scale, offset=0, targets=QUICK):
    q, k, v = rng.standard_normal((3, heads, length, features)).astype("f2")
    arrays = [At(array, offset) for array in (q, k, v, np.full_like(q, np.nan))]
    entry = "attention" if features == 64 else f"attention_{features}"
    for result in program.run_everywhere(
        *arrays, scale, entry=entry, targets=targets, every_variant=False
    ):
        # The weights and the result are each rounded to f16.
        result.expect(3, attend(q, k, v, scale), rtol=2e-3, atol=2e-3, what=q.shape)


check(1, 137, 64, 0.125)
check(2, 37, 96, -0.1)
check(1, 5, 128, 0.1, targets=[name for name in DOT_TARGETS if name not in QUICK])
check(1, 70, 128, 0.3)
# More trips than stages; then the general version.
check(1, 330, 64, 0.125, targets=MATRIX_CHIPS)
check(2, 65, 64, 0.0, offset=3, targets=MATRIX_CHIPS)

q = np.zeros((2, 3, 64), "f2")
for other in (q[1:], q[:, 1:]):
    arrays = q, q, other, q
    program.expect_error(
        "must have the shape of q", *arrays, 1.0, entry="attention", targets=["reference"]
    )
