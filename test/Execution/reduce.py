# RUN: %python %s
import numpy as np
from tiletest import Program, for_each

rng = np.random.default_rng(0)
DTYPES = {
    "i1": "?",
    "i8": "i1",
    "i16": "i2",
    "i32": "i4",
    "i64": "i8",
    "f16": "f2",
    "f32": "f4",
    "f64": "f8",
}


def spell(shape, element):
    return "x".join([*map(str, shape), element])


def reduce(x, element, kinds, axis, threads=None):
    """Results whose argument 1 holds the reduction of `x` by each of `kinds`."""
    rest = x.shape[:axis] + x.shape[axis + 1 :]
    tile, out = spell(x.shape, element), spell((len(kinds), *rest), element)
    result = f"tensor<{spell(rest, element)}>" if rest else element
    body = "".join(
        f"""%k{k} = arith.constant {k} : index
        %r{k} = tile.reduce {kind} %t axis {axis} : tensor<{tile}> -> {result}
        tile.store %r{k}, %y[%k{k}{", %c0" * len(rest)}] : {result}, memref<{out}>
        """
        for k, kind in enumerate(kinds)
    )
    return Program(f"""
    func.func @f(%x: memref<{tile}>, %y: memref<{out}>) {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      tile.launch (%i) in (%c1) {f"threads({threads})" if threads else ""} {{
        %t = tile.load %x[{", ".join(["%c0"] * x.ndim)}] : memref<{tile}> -> tensor<{tile}>
        {body}
      }}
      return
    }}""").run_everywhere(x, np.zeros((len(kinds), *rest), x.dtype))


def check_integers(case):
    element, shape, axis, threads = case
    x = rng.integers(-(2**62), 2**62, shape).astype(DTYPES[element]) | 1
    unsigned = x.view(f"u{x.itemsize}")
    expected = {
        "add": x.sum(axis, x.dtype),
        "mul": x.prod(axis, x.dtype),
        "minsi": x.min(axis),
        "maxsi": x.max(axis),
        "minui": unsigned.min(axis).view(x.dtype),
        "maxui": unsigned.max(axis).view(x.dtype),
        "and": np.bitwise_and.reduce(x, axis),
        "or": np.bitwise_or.reduce(x, axis),
        "xor": np.bitwise_xor.reduce(x, axis),
    }
    for result in reduce(x, element, list(expected), axis, threads):
        result.expect(1, list(expected.values()), what=case)


for_each(
    check_integers,
    [
        ("i32", (1009,), 0, 256),
        ("i8", (5, 70), 1, 96),
        ("i16", (37, 24), 0, 128),
        ("i64", (3, 9, 20), 1, 64),
        ("i32", (3000,), 0, 1024),
        ("i32", (1, 8), 0, 128),
        ("i64", (130,), 0, None),
    ],
)

# NaN is skipped or kept as the kind says, and hidden slots bring in no zero.
for element in ("f16", "f32", "f64"):
    x = -1 - rng.integers(0, 3, (3, 45)).astype(DTYPES[element])
    x[1, 7], x[2] = np.nan, np.nan
    expected = {
        "add": x.sum(1),
        "minnumf": np.fmin.reduce(x, 1),
        "maxnumf": np.fmax.reduce(x, 1),
        "minimumf": x.min(1),
        "maximumf": x.max(1),
    }
    for result in reduce(x, element, list(expected), 1, 192):
        result.expect(1, list(expected.values()), what=element)

flags = np.array([[0, 0, 0], [0, 1, 1], [1, 1, 1]], bool)
for result in reduce(flags, "i1", ["or", "and", "xor"], 1):
    result.expect(1, [[0, 1, 1], [0, 0, 1], [0, 0, 1]])

# In f16, the sum would stop growing at 2048.
for result in reduce(np.ones(4096, "f2"), "f16", ["add"], 0, 1):
    result.expect(1, [4096])

for threads in (1, 3, 5, 33, 48, 96):
    for result in reduce(np.arange(1, 21, dtype="i4"), "i32", ["add"], 0, threads):
        result.expect(1, [210], what=threads)

# Slots beyond the tile hold (0 - mean) squared, which must not enter the sum.
variance = Program("""
func.func @f(%x: memref<1009xf32>, %y: memref<f32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 1009.0 : f32
  tile.launch (%i) in (%c1) threads(128) {
    %t = tile.load %x[%c0] : memref<1009xf32> -> tensor<1009xf32>
    %sum = tile.reduce add %t axis 0 : tensor<1009xf32> -> f32
    %mean = arith.divf %sum, %n : f32
    %means = tile.broadcast %mean : f32 -> tensor<1009xf32>
    %centred = arith.subf %t, %means : tensor<1009xf32>
    %squares = arith.mulf %centred, %centred : tensor<1009xf32>
    %spread = tile.reduce add %squares axis 0 : tensor<1009xf32> -> f32
    tile.store %spread, %y[] : f32, memref<f32>
  }
  return
}""")
for result in variance.run_everywhere(np.full(1009, 3, "f4"), np.array(1, "f4")):
    result.expect(1, 0)
for stats in variance.count_everywhere(np.zeros(1009, "f4"), np.array(1, "f4")):
    assert stats["barriers"] == 2, stats
