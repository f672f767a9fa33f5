# RUN: %python %s
import numpy as np
from tiletest import EXAMPLES, Program

program = Program(EXAMPLES / "rmsnorm_backward.mlir")
rng = np.random.default_rng(0)
EPS = 1e-6


def forward(x, w):
    return x / np.sqrt((x * x).mean(1, keepdims=True) + EPS) * w


x, dy = rng.standard_normal((2, 37, 1024)).astype("f4")
w = rng.standard_normal(1024).astype("f4")
wide = x.astype(np.float64)
normed = forward(wide, 1)
r = 1 / np.sqrt((wide * wide).mean(1, keepdims=True) + EPS)
dx = r * (dy * w - normed * (dy * w * normed).mean(1, keepdims=True))

# The formula itself, against a finite difference.
nudge = 1e-6 * rng.standard_normal(x.shape)
change = (forward(wide + nudge, w) - forward(wide - nudge, w)) / 2
np.testing.assert_allclose((dx * nudge).sum(), (dy * change).sum(), 1e-5)

arguments = (x, w, dy, np.zeros_like(x), np.ones_like(w), EPS)
for result in program.run_everywhere(*arguments):
    result.expect(3, dx, rtol=1e-5, atol=1e-5)
    result.expect(4, (dy * normed).sum(0), rtol=1e-5, atol=1e-5)
