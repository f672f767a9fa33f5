# RUN: %python %s
# What lavapipe 22.3 would get wrong if it were handed the plain instruction.
import numpy as np
from elementwise import apply_ops
from tiletest import Program

# Rounding, when a subgroup is wider than the CPU's vectors.
ROUNDINGS = {"ceil": np.ceil, "floor": np.floor, "roundeven": np.rint}
values = np.array([0.0, 1e-4, 0.5, 0.75, 1.5, 2.5, 1022.5, 1025, 60000, np.inf])
values = np.r_[values, -values]
operands = {element: (element, values.astype(f"float{element[1:]}")) for element in ("f16", "f32")}
ops = {f"math.{name} %{t} : ${t}": t for t in operands for name in ROUNDINGS}
for op, actual in apply_ops(ops, operands, target="vulkan", variant="subgroup size 16").items():
    expected = ROUNDINGS[op.split()[0].removeprefix("math.")](values)
    assert actual.tobytes() == expected.astype(actual.dtype).tobytes(), (op, actual)

# The signed order of a constant and a sign-extended i32.
ORDERS = {"slt": np.less, "sle": np.less_equal, "sgt": np.greater, "sge": np.greater_equal}
body = "".join(
    f"""%k{k} = arith.constant {k} : index
    %is{k} = arith.cmpi {order}, %wide, %seven : i64
    tile.store %is{k}, %y[%k{k}, %i] : i1, memref<4x5xi1>
    """
    for k, order in enumerate(ORDERS)
)
comparing = Program(f"""
func.func @f(%x: memref<5xi32>, %y: memref<4x5xi1>) {{
  %c5 = arith.constant 5 : index
  %seven = arith.constant 7 : i64
  tile.launch (%i) in (%c5) {{
    %narrow = tile.load %x[%i] : memref<5xi32> -> i32
    %wide = arith.extsi %narrow : i32 to i64
    {body}
  }}
  return
}}""")
x, y = np.array([-(2**31), -1, 7, 8, 2**31 - 1], "i4"), np.zeros((4, 5), bool)
# That pass would narrow the comparisons to i32.
result = comparing.run(x, y, target="vulkan", options="propagate-bounds=false")
result.expect(1, [order(x, 7) for order in ORDERS.values()])

# Arithmetic on a constant zero.
zeros = Program("""
func.func @f(%x: memref<4xf32>, %y: memref<3x4xf32>, %product: memref<4xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %zero = arith.constant dense<0.0> : tensor<4xf32>
  %minus_one = arith.constant dense<-1.0> : tensor<4xf32>
  tile.launch (%i) in (%c1) {
    %t = tile.load %x[%c0] : memref<4xf32> -> tensor<4xf32>
    %times = arith.mulf %t, %zero : tensor<4xf32>
    %over = arith.divf %t, %zero : tensor<4xf32>
    %is_negative = arith.cmpf olt, %t, %zero : tensor<4xf32>
    %sign = arith.select %is_negative, %minus_one, %zero : tensor<4xi1>, tensor<4xf32>
    tile.store %times, %y[%c0, %c0] : tensor<4xf32>, memref<3x4xf32>
    tile.store %over, %y[%c1, %c0] : tensor<4xf32>, memref<3x4xf32>
    tile.store %sign, %y[%c2, %c0] : tensor<4xf32>, memref<3x4xf32>
    %at = tile.iota : tensor<4xi32>
    %0 = tile.atomic mul %t, %product[%at] : tensor<4xf32>, memref<4xf32>[tensor<4xi32>]
  }
  return
}""")
x = np.array([np.inf, -2, 3, np.nan], "f4")
result = zeros.run(x, np.ones((3, 4), "f4"), np.zeros(4, "f4"), target="vulkan")
times, over = [np.nan, -0.0, 0, np.nan], [np.inf, -np.inf, np.inf, np.nan]
result.expect(1, [times, over, [0, -1, 0, 0]])
result.expect(2, times)
assert np.signbit(result[1][::2, 1:3]).tolist() == [[True, False], [True, False]], result[1]
