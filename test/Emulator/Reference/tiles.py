# RUN: %python %s
"""Loads, stores, iota, broadcasts, reductions and the examples, against NumPy."""

import math

import numpy as np
from elementwise import DTYPES
from tiletest import EXAMPLES, At, Program, from_bf16, to_bf16

rng = np.random.default_rng(1)


def run_body(body, *arguments, **types):
    """Runs `body` as the one program of a launch. Each keyword is an argument and its type."""
    signature = ", ".join(f"%{name}: {t}" for name, t in types.items())
    return Program(f"""func.func @f({signature}) {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      tile.launch (%id) in (%c1) {{ {body} }}
      return
    }}""").run(*arguments)


# Every element is checked in every dimension, at both ends, however far out.
x = np.arange(1, 21, dtype=np.int16).reshape(4, 5)
for i, j in [(0, 0), (-2, -1), (2, 3), (4, 0), (0, -4), (2**63 - 1, 0), (1, -(2**63)), (2**62, 1)]:
    result = run_body(
        """%t = tile.load %x[%i, %j] pad %pad : memref<?x?xi16> -> tensor<3x4xi16>
        tile.store %t, %block[%c0, %c0] : tensor<3x4xi16>, memref<3x4xi16>
        %r = tile.load %x[%i, %j] : memref<?x?xi16> -> tensor<4xi16>
        tile.store %r, %row[%c0] : tensor<4xi16>, memref<4xi16>
        %s = tile.load %x[%i, %j] pad %pad : memref<?x?xi16> -> i16
        tile.store %s, %one[] : i16, memref<i16>
        %sevens = arith.constant dense<7> : tensor<3x4xi16>
        tile.store %sevens, %x[%i, %j] : tensor<3x4xi16>, memref<?x?xi16>""",
        *(x, np.zeros((3, 4), np.int16), np.ones(4, np.int16), np.array(0, np.int16), i, j, -9),
        x="memref<?x?xi16>",
        block="memref<3x4xi16>",
        row="memref<4xi16>",
        one="memref<i16>",
        i="index",
        j="index",
        pad="i16",
    )
    block, stored = np.full((3, 4), -9), x.copy()
    for r, c in np.ndindex(3, 4):
        if 0 <= i + r < 4 and 0 <= j + c < 5:
            block[r, c], stored[i + r, j + c] = x[i + r, j + c], 7
    for number, expected in enumerate([stored, block, block[0].clip(0), block[0, 0]]):
        result.expect(number, expected, what=(i, j))

run_body(
    "%t = tile.iota : tensor<300xi8> tile.store %t, %y[%c0] : tensor<300xi8>, memref<?xi8>",
    np.zeros(300, np.int8),
    y="memref<?xi8>",
).expect(0, np.arange(300).astype(np.int8))

table = np.array([[1, 2], [3, 4], [5, 6]])
for source, dims, expected in [
    ("dense<[[1, 2], [3, 4], [5, 6]]> : tensor<3x2xindex>", "dims [2, 0]", table.T[:, None]),
    ("dense<[[1], [3], [5]]> : tensor<3x1xindex>", "dims [2, 1]", table[:, 0]),
    ("dense<[1, 2]> : tensor<2xindex>", "dims [0]", table[0][:, None, None]),
    ("-5 : index", "", -5),
]:
    run_body(
        f"""%s = arith.constant {source}
        %t = tile.broadcast %s {dims} : {source.split(":")[1]} -> tensor<2x4x3xindex>
        tile.store %t, %y[%c0, %c0, %c0] : tensor<2x4x3xindex>, memref<2x4x3xindex>""",
        np.zeros((2, 4, 3), np.int64),
        y="memref<2x4x3xindex>",
    ).expect(0, np.broadcast_to(expected, (2, 4, 3)))


def check_reduce(kind, t, x, axis, expected):
    def spell(shape):
        return "".join(f"{size}x" for size in shape) + t

    source, shape = spell(x.shape), np.shape(expected)
    result = f"tensor<{spell(shape)}>" if shape else t
    run_body(
        f"""%t = tile.load %x[{", ".join(["%c0"] * x.ndim)}] : memref<{source}> -> tensor<{source}>
        %r = tile.reduce {kind} %t axis {axis} : tensor<{source}> -> {result}
        tile.store %r, %y[{", ".join(["%c0"] * len(shape))}] : {result}, memref<{spell(shape)}>""",
        *(x, np.zeros(shape, DTYPES[t])),
        x=f"memref<{source}>",
        y=f"memref<{spell(shape)}>",
    ).expect(1, expected, what=kind)


integers = rng.integers(-128, 128, (3, 5, 4), np.int8)
for number, (kind, function) in enumerate(
    {
        "add": np.add,
        "mul": np.multiply,
        "minsi": np.minimum,
        "maxsi": np.maximum,
        "minui": np.minimum,
        "maxui": np.maximum,
        "and": np.bitwise_and,
        "or": np.bitwise_or,
        "xor": np.bitwise_xor,
    }.items()
):
    values = integers.view(np.uint8) if kind.endswith("ui") else integers
    check_reduce(kind, "i8", integers, number % 3, function.reduce(values, number % 3).astype("i1"))

floats = np.float32([[2, np.nan, 9], [np.nan] * 3, [-1, -4, 0.5]])
for kind, function in {
    "add": np.add,
    "mul": np.multiply,
    "minnumf": np.fmin,
    "maxnumf": np.fmax,
    "minimumf": np.minimum,
    "maximumf": np.maximum,
}.items():
    check_reduce(kind, "f32", floats, 1, function.reduce(floats, 1))

# In their own type, these sums would stall at 2048 and 256.
check_reduce("add", "f16", np.ones(3000, np.float16), 0, 3000)
check_reduce("add", "bf16", to_bf16(np.ones(1000)), 0, to_bf16(1000))

for length in (0, 1, 1023, 100003):
    bits = to_bf16(rng.normal(0, 2, length))
    x = from_bf16(bits).astype(np.float64)
    expected = x / 2 * (1 + np.array([math.erf(v / math.sqrt(2)) for v in x]))
    result = Program(EXAMPLES / "gelu.mlir").run(At(bits, 3))
    np.testing.assert_allclose(from_bf16(result[0]), expected, rtol=2**-8, atol=1e-6)

for t, width, rtol in [("f16", 1009, 1e-3), ("f32", 1024, 1e-6)]:
    x, w = rng.normal(size=(3, width)).astype(DTYPES[t]), rng.normal(size=width).astype(DTYPES[t])
    wide = x.astype(np.float64)
    expected = wide / np.sqrt((wide * wide).mean(1, keepdims=True) + 1e-5) * w
    program = Program(EXAMPLES / "rmsnorm.mlir", f"rmsnorm_{t}_{width}")
    program.run(x, w, x, 1e-5).expect(2, expected, rtol=rtol, atol=1e-7)
