# RUN: %python %s
import numpy as np
from tiletest import EXAMPLES, At, Program, targets_with

program = Program(EXAMPLES / "attention.mlir")
rng = np.random.default_rng(0)
QUICK = targets_with(speed=True)


def attend(q, k, v, scale):
    scores = q.astype("f8") @ k.astype("f8").swapaxes(1, 2) * scale
    scores = np.where(np.tri(q.shape[1], dtype=bool), scores, -np.inf)
    weights = np.exp(scores - scores.max(2, keepdims=True))
    return weights / weights.sum(2, keepdims=True) @ v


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

q = np.zeros((2, 3, 64), "f2")
for other in (q[1:], q[:, 1:]):
    arrays = q, q, other, q
    program.expect_error(
        "must have the shape of q", *arrays, 1.0, entry="attention", targets=["reference"]
    )
