# RUN: %python %s
# Tiles past the shared memory of the smaller targets go through it in parts.
import numpy as np
from packed import Cases

rng = np.random.default_rng(0)
x = rng.integers(-9, 9, (132, 128), "i4")
a, b, c = x[:, :123], x[:123, :5], x[:, :5]

cases = Cases()
cases.add("%r = tile.transpose %x [1, 0] : !x -> !r", {"r": x.T}, x=x)
cases.add("%r = tile.slice %x[%i, %j] : !x -> !r", {"r": x[100:130, 3:50]}, x=x, i=100, j=3)
cases.add("%r = tile.dot %a, %b, %c : !a, !b -> !r", {"r": a @ b + c}, a=a, b=b, c=c)
cases.check()
