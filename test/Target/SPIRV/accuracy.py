# RUN: %python %s 262147
# Prints the largest error of each f32 function on lavapipe, over every Nth float. It must be
# within 4 ulp.
import math
import sys

import numpy as np
from tiletest import Program

BINARY = {"atan2": np.arctan2, "powf": np.power}
INVERTIBLE = ["sin", "cos", "tan", "sinh", "cosh", "tanh"]
OTHERS = ["cbrt", "exp", "exp2", "expm1", "log", "log2", "log10", "log1p", "sqrt"]
FUNCTIONS = {
    **{name: getattr(np, name) for name in INVERTIBLE + OTHERS},
    **{f"a{name}": getattr(np, f"arc{name}") for name in INVERTIBLE},
    "erf": np.vectorize(math.erf),
    "erfc": np.vectorize(math.erfc),
    "rsqrt": lambda x: 1 / np.sqrt(x),
    **BINARY,
}

body = "\n".join(
    f"""%{name} = math.{name} {"%x, %y" if name in BINARY else "%x"} : f32
    %row{row} = arith.constant {row} : index
    tile.store %{name}, %out[%row{row}, %i] : f32, memref<?x?xf32>"""
    for row, name in enumerate(FUNCTIONS)
)
program = Program(f"""
func.func @f(%xs: memref<?xf32>, %ys: memref<?xf32>, %out: memref<?x?xf32>, %n: index) {{
  tile.launch (%i) in (%n) {{
    %x = tile.load %xs[%i] : memref<?xf32> -> f32
    %y = tile.load %ys[%i] : memref<?xf32> -> f32
    {body}
  }}
  return
}}""")

np.seterr(all="ignore")
rng = np.random.default_rng(0)
x = np.arange(0, 2**32, int(sys.argv[1])).astype(np.uint32).view(np.float32)
# As many again where the functions are most used.
x = np.concatenate([x, rng.normal(0, 2, len(x)).astype(np.float32)])
# Exponents that spread the powers over the whole range.
y = (rng.uniform(-100, 90, len(x)) / np.log(abs(x))).astype(np.float32)
out = np.zeros((len(FUNCTIONS), len(x)), np.float32)
results = program.run(x, y, out, len(x), target="vulkan", options="versions=general")[2]

for (name, function), actual in zip(FUNCTIONS.items(), results, strict=True):
    exact = function(*(v.astype(np.float64) for v in ([x, y] if name in BINARY else [x])))
    rounded = exact.astype(np.float32)
    finite = np.isfinite(rounded)
    np.testing.assert_array_equal(actual[~finite], rounded[~finite], name)
    ulp = np.exp2(np.maximum(np.floor(np.log2(abs(exact))), -126) - 23)
    error = np.max((abs(actual - exact) / ulp)[finite])
    print(f"{name}: {error:.1f} ulp")
    assert error <= 4, name
