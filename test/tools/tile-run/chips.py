# RUN: %python %s
# The execution tests leave out these chips, which differ little from ones that they cover.
import numpy as np
from tiletest import EXAMPLES, Program

x, y = np.random.default_rng(0).standard_normal((2, 3, 1009)).astype("f4")
program = Program(EXAMPLES / "rmsnorm.mlir", "rmsnorm_f32_1009")
program.compare(x, y[0].copy(), y, 1e-6, rtol=2e-6, targets=["reference", "gfx906", "gfx90a"])
