# RUN: %python %s
# Each optimisation is optional: results stay right without it.
import numpy as np
from tiletest import EXAMPLES, Program, to_bf16

rng = np.random.default_rng(0)
gelu, rmsnorm = Program(EXAMPLES / "gelu.mlir"), Program(EXAMPLES / "rmsnorm.mlir")
data = to_bf16(np.abs(rng.standard_normal(2500)))
x, y = rng.standard_normal((2, 3, 1009)).astype(np.float32)

for options in (
    "propagate-bounds=false",
    "coalesce=false",
    "unroll=false",
    "propagate-bounds=false coalesce=false unroll=false",
    "versions=general",
    "versions=fast",
    "fuse-multiply-add=false",
):
    gelu.compare(data, entry="gelu", ulps=1, options=options)
    rmsnorm.compare(x, y[0].copy(), y, 1e-6, entry="rmsnorm_f32_1009", rtol=1e-5, options=options)
