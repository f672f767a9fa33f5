# RUN: %python %s
# Tiles past the shared memory of the smaller targets go through it in parts.

import numpy as np
from packed import Cases

random = np.random.default_rng(0)
x = random.integers(-9, 9, (132, 128), np.int32)
y = random.integers(-9, 9, (128, 5), np.int32)
start = random.integers(-9, 9, (132, 5), np.int32)

cases = Cases()
cases.add("%r = tile.transpose %x [1, 0] : !x -> !r", {"r": x.T}, x=x)
cases.add("%r = tile.slice %x[%i, %j] : !x -> !r", {"r": x[100:130, 3:50]}, x=x, i=100, j=3)
cases.add(
    "%r = tile.dot %x, %y, %start : !x, !y -> !r",
    {"r": start + x[:, :123] @ y[:123]},
    x=x[:, :123],
    y=y[:123],
    start=start,
)
cases.check()
