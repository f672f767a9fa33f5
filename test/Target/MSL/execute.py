# RUN: env PYTHONPATH=%S/Inputs:%S/../../Inputs %python %s
# Runs the Metal source as C++, through its launch code, and checks what it cannot hold.
import re
import subprocess

import numpy as np
from msl import Library
from tiletest import EXAMPLES, At, Program, for_each

# A keyword for a name; more scalars than slots, around the buffers; integers of each width; a
# table; a scan; a comparison that SPIRV-Cross gets wrong.
NAMES = [f"%a{n}" for n in range(32)]
TYPES = ["i8", "i64", "i16", "i1"] * 8
STORES = "\n".join(
    f"""%i{n} = arith.constant {n} : index
    %square{n} = arith.muli {name}, {name} : {type_}
    %half{n} = arith.shrsi %square{n}, %one_{type_} : {type_}
    %wide{n} = arith.index_cast {name if type_ == "i1" else f"%half{n}"} : {type_} to index
    tile.store %wide{n}, %m[%i{n}] : index, memref<32xindex>"""
    for n, (name, type_) in enumerate(zip(NAMES, TYPES, strict=True))
)
SCALARS = [f"{name}: {type_}" for name, type_ in zip(NAMES, TYPES, strict=True)]
CROWDED = f"""func.func @kernel({SCALARS[0]}, %m: memref<32xindex>, {", ".join(SCALARS[1:])},
    %sums: memref<4xi32>, %nan: f32, %differs: memref<i1>) {{
  %c1 = arith.constant 1 : index
  tile.launch (%i) in (%c1) threads(32) {{
    {" ".join(f"%one_{type_} = arith.constant 1 : {type_}" for type_ in TYPES[:4])}
    {STORES}
    %table = arith.constant dense<[3, -1, 4, 1]> : tensor<4xi32>
    %scan = tile.scan add %table axis 0 : tensor<4xi32>
    tile.store %scan, %sums[%i] : tensor<4xi32>, memref<4xi32>
    %one = arith.constant 1.0 : f32
    %ordered = arith.cmpf one, %nan, %one : f32
    tile.store %ordered, %differs[] : i1, memref<i1>
  }}
  return
}}"""

PRODUCTS = """func.func @products(%h: memref<16x16xf16>, %f: memref<16x16xf32>) {
  %c1 = arith.constant 1 : index
  tile.launch (%i) in (%c1) threads(64) {
    %x = tile.load %h[%i, %i] : memref<16x16xf16> -> tensor<16x16xf16>
    %y = tile.load %f[%i, %i] : memref<16x16xf32> -> tensor<16x16xf32>
    %p = tile.dot %x, %x, %y : tensor<16x16xf16>, tensor<16x16xf16> -> tensor<16x16xf32>
    %q = tile.dot %p, %y, %y : tensor<16x16xf32>, tensor<16x16xf32> -> tensor<16x16xf32>
    tile.store %q, %f[%i, %i] : tensor<16x16xf32>, memref<16x16xf32>
  }
  return
}"""

examples = [(EXAMPLES / f"{name}.mlir").read_text() for name in ("rmsnorm", "softmax", "histogram")]
source = "\n".join([*examples, CROWDED, PRODUCTS])
library, program = Library(source), Program(source)
assert "[[clang::optnone]]" not in library.source


def compare(entry, *arguments, **tolerance):
    result = library.run(entry, *arguments)
    for number, expected in program.run(*arguments, entry=entry).outputs.items():
        result.expect(number, expected, **tolerance)


rng = np.random.default_rng(0)
x, weight = rng.normal(size=(2, 1024)).astype("f2"), rng.normal(size=1024).astype("f2")
for offset in (0, 1):
    compare("rmsnorm_f16_1024", At(x, offset), weight, np.zeros_like(x), 1e-5, ulps=1)
x = rng.normal(size=(2, 1500)).astype("f4")
compare("softmax", x, np.zeros_like(x), rtol=1e-5)
compare("histogram", rng.integers(-2, 12, 500, "i4"), np.ones(10, "i4"))
compare("products", *(rng.integers(-5, 6, (16, 16)).astype(t) for t in ("f2", "f4")))
assert all(f"simdgroup_matrix<{t}, 8, 8> a" in library.source for t in ("half", "float"))
scalars = [value for n in range(8) for value in (-100 + n, 2**40 + n, 300 * n, n % 2)]
scalars.insert(1, np.zeros(32, "i8"))
compare("kernel", *scalars, np.zeros(4, "i4"), np.nan, np.ones((), bool))

# Buffers that may overlap are volatile, and others are not.
signatures = dict(re.findall(r'host_name\("(\w+)"\)]]\n(.*)', library.source))
assert signatures["histogram__general"].count("volatile device") == 2, signatures
assert "volatile" not in signatures["histogram"], signatures

# One host serves both kinds of output.
air = subprocess.check_output(["tile-compile", "-", "--target=apple"], input=source, text=True)
assert library.header == "\n".join(re.findall(r"^; (.*)", air, re.M))


def check_refused(case):
    element, op, message = case
    source = f"""func.func @f(%m: memref<?x{element}>, %x: {element}) {{
      %c1 = arith.constant 1 : index
      tile.launch (%i) in (%c1) {{
        {op} : {element}, memref<?x{element}>{"[index]" if "atomic" in op else ""}
      }}
      return
    }}"""
    command = ["tile-compile", "-", "--target=apple", "--emit=msl"]
    done = subprocess.run(command, input=source, capture_output=True, text=True)
    assert done.returncode == 1 and done.stderr.count("error:") == 1, done.stderr
    assert f":4:9: error: {message}" in done.stderr, done.stderr


for_each(
    check_refused,
    [
        ("f64", "tile.store %x, %m[%i]", "Apple's GPUs have no f64"),
        ("f16", "tile.atomic add %x, %m[%i]", "atomics on 'f16' need --emit=air"),
        ("i32", "tile.atomic add release %x, %m[%i]", "acquire and release need --emit=air"),
    ],
)
