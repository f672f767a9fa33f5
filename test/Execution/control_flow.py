# RUN: %python %s
import numpy as np
from tiletest import Program

rng = np.random.default_rng(0)

# Tiles swap places round a loop, pass through branches, and end a while loop by their sum.
carried = Program("""
!t = tensor<300xi32>
func.func @f(%x: memref<3x300xi32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %ones = arith.constant dense<1> : !t
  %limit = arith.constant 1000000 : i32
  tile.launch (%i) in (%c1) threads(64) {
    %t = tile.load %x[%c0, %c0] : memref<3x300xi32> -> !t
    %r:2 = scf.for %k = %c0 to %n step %c1 iter_args(%a = %t, %b = %ones) -> (!t, !t) {
      %case = arith.remui %k, %c3 : index
      %next = scf.index_switch %case -> !t
      case 0 {
        %sum = arith.addi %a, %b : !t
        scf.yield %sum : !t
      }
      case 1 {
        scf.yield %a : !t
      }
      default {
        scf.yield %t : !t
      }
      scf.yield %b, %next : !t, !t
    }
    %w = scf.while (%a = %r#1) : (!t) -> !t {
      %sum = tile.reduce add %a axis 0 : !t -> i32
      %more = arith.cmpi slt, %sum, %limit : i32
      scf.condition(%more) %a : !t
    } do {
    ^bb0(%a: !t):
      %b = arith.addi %a, %a : !t
      scf.yield %b : !t
    }
    tile.store %r#0, %x[%c1, %c0] : !t, memref<3x300xi32>
    tile.store %w, %x[%c2, %c0] : !t, memref<3x300xi32>
  }
  return
}""")
x = rng.integers(1, 9, (3, 300)).astype("i4")
for n in (0, 1, 8):
    a, b = x[0], np.ones(300, "i4")
    for k in range(n):
        a, b = b, (a + b, a, x[0])[k % 3]
    while b.sum() < 1000000:
        b = b * 2
    for result in carried.run_everywhere(x, n):
        result.expect(0, [x[0], a, b], what=n)

# A row of any length, in steps, with every remainder of the unroll factor.
row_sums = Program("""
func.func @f(%x: memref<?x?xf32>, %y: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %step = arith.constant 128 : index
  %zeros = arith.constant dense<0.0> : tensor<128xf32>
  %rows = memref.dim %x, %c0 : memref<?x?xf32>
  tile.launch (%i) in (%rows) threads(32) {
    %columns = memref.dim %x, %c1 : memref<?x?xf32>
    %sums = scf.for %j = %c0 to %columns step %step iter_args(%a = %zeros) -> tensor<128xf32> {
      %t = tile.load %x[%i, %j] : memref<?x?xf32> -> tensor<128xf32>
      %b = arith.addf %a, %t : tensor<128xf32>
      scf.yield %b : tensor<128xf32>
    }
    %sum = tile.reduce add %sums axis 0 : tensor<128xf32> -> f32
    tile.store %sum, %y[%i] : f32, memref<?xf32>
  }
  return
}""")
for columns in (0, 1, 384, 1024, 1100, 2301):
    x = rng.integers(-9, 9, (3, columns)).astype("f4")
    for result in row_sums.run_everywhere(x, np.ones(3, "f4")):
        result.expect(1, x.sum(1), what=columns)

# Twenty nested loops neither explode nor lose a trip.
DEPTH = 20
opening = "".join(
    f"%r{k} = scf.for %i{k} = %c0 to {'%c2' if k % 2 else '%n'} step %c1 iter_args(%a{k + 1} = %a{k}) -> i32 {{\n"
    for k in range(DEPTH)
)
closing = "".join(f"scf.yield %r{k + 1} : i32 }}\n" for k in reversed(range(DEPTH)))
nested = Program(f"""
func.func @f(%y: memref<i32>, %n: index) {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %a0 = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  tile.launch (%p) in (%c1) {{
    {opening} %r{DEPTH} = arith.addi %a{DEPTH}, %one : i32 {closing}
    tile.store %r0, %y[] : i32, memref<i32>
  }}
  return
}}""")
for result in nested.run_everywhere(np.array(0, "i4"), 1):
    result.expect(0, 2**10)
