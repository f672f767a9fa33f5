# RUN: %python %s
# Tiles past the shared memory of the smaller targets go through it in parts.

import numpy as np
from packed import Cases

random = np.random.default_rng(0)
x = random.integers(-9, 9, (132, 128), np.int32)
y = random.integers(-9, 9, (128, 5), np.int32)
start = random.integers(-9, 9, (132, 5), np.int32)


def check(body, expected, **values):
    """One kernel to a module: Vulkan's validation layer adds up the shared memory of all."""
    cases = Cases()
    cases.add(body, {"r": expected}, **values)
    cases.check(options="versions=fast")


check("%r = tile.transpose %x [1, 0] : !x -> !r", x.T, x=x)
check("%r = tile.slice %x[%i, %j] : !x -> !r", x[100:130, 3:50], x=x, i=100, j=3)
check(
    "%r = tile.dot %x, %y, %start : !x, !y -> !r",
    start + x[:, :123] @ y[:123],
    x=x[:, :123],
    y=y[:123],
    start=start,
)
