# RUN: %python %s
import numpy as np
from tiletest import EXAMPLES, At, Program

program = Program(EXAMPLES / "histogram.mlir")
rng = np.random.default_rng(0)

for length, bins, offset in ((2500, 37, 0), (1100, 1, 3)):
    samples = rng.integers(-3, bins + 3, length).astype("i4")
    samples[:2] = -(2**31), 2**31 - 1
    counts = rng.integers(0, 100, bins).astype("i4")
    inside = samples[(samples >= 0) & (samples < bins)]
    for result in program.run_everywhere(At(samples, offset), counts):
        result.expect(1, counts + np.bincount(inside, minlength=bins), what=length)
