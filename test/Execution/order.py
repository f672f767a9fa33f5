# RUN: %python %s
# Memory operations of one program take effect in order. The emulator also reports any race.
import numpy as np
from tiletest import Program

shift = Program("""
func.func @f(%x: memref<?xi32>, %y: memref<?xi32>, %by: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  tile.launch (%i) in (%c1) threads(128) {
    %t = tile.load %x[%by] : memref<?xi32> -> tensor<1000xi32>
    tile.store %t, %y[%c0] : tensor<1000xi32>, memref<?xi32>
  }
  return
}""")
x = np.arange(1100, dtype="i4")
for by in (0, 1, 4):
    for result in shift.run_everywhere(x, x, by):
        result.expect(1, np.r_[x[by:][:1000], x[1000:]])

read_back = Program("""
!flipped = memref<32x32xi32, strided<[1, 32]>>
func.func @f(%x: memref<32x32xi32>, %scratch: memref<32x32xi32>, %corner: memref<i32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c31 = arith.constant 31 : index
  %flipped = memref.transpose %scratch (i, j) -> (j, i) : memref<32x32xi32> to !flipped
  tile.launch (%i) in (%c1) threads(128) {
    scf.for %k = %c0 to %c3 step %c1 {
      %t = tile.load %x[%c0, %c0] : memref<32x32xi32> -> tensor<32x32xi32>
      tile.store %t, %scratch[%c0, %c0] : tensor<32x32xi32>, memref<32x32xi32>
      %u = tile.load %flipped[%c0, %c0] : !flipped -> tensor<32x32xi32>
      %v = arith.addi %u, %u : tensor<32x32xi32>
      tile.store %v, %x[%c0, %c0] : tensor<32x32xi32>, memref<32x32xi32>
    }
    %s = tile.load %x[%c31, %c1] : memref<32x32xi32> -> i32
    tile.store %s, %corner[] : i32, memref<i32>
  }
  return
}""")
x = np.arange(1024, dtype="i4").reshape(32, 32)
for result in read_back.run_everywhere(x, np.zeros_like(x), np.array(0, "i4")):
    result.expect(0, 8 * x.T)
    result.expect(2, 8 * x[1, 31])

# Each trip reads what the one before it wrote, so unrolling may not move the loads up.
CHAIN = """
func.func @f(%x: memref<?xi32>, %n: index) {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %step = arith.constant {size} : index
  %end = arith.muli %n, %step : index
  tile.launch (%i) in (%c1) threads(64) {{
    scf.for %at = %c0 to %end step %step {{
      %next = arith.addi %at, %step : index
      %t = tile.load %x[%at] : memref<?xi32> -> tensor<{size}xi32>
      %u = arith.addi %t, %t : tensor<{size}xi32>
      tile.store %u, %x[%next] : tensor<{size}xi32>, memref<?xi32>
    }}
  }}
  return
}}"""
for size in (1, 5, 256):
    x = np.arange(1, 1 + 12 * size, dtype="i4")
    for result in Program(CHAIN.format(size=size)).run_everywhere(x, 11):
        result.expect(0, np.outer(2 ** np.arange(12), x[:size]).ravel())

# A scalar that every thread reads and one writes; and fewer trips than the unroll factor.
bump = Program("""
func.func @f(%y: memref<24xi32>, %n: index) {
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %one = arith.constant 1 : i32
  %end = arith.addi %n, %c5 : index
  tile.launch (%p) in (%c1) threads(64) {
    scf.for %i = %c5 to %end step %c1 {
      %v = tile.load %y[%i] : memref<24xi32> -> i32
      %w = arith.addi %v, %one : i32
      tile.store %w, %y[%i] : i32, memref<24xi32>
    }
  }
  return
}""")
for n in (-1, 0, 1, 5):
    for result in bump.run_everywhere(np.zeros(24, "i4"), n):
        result.expect(0, [5 <= i < 5 + n for i in range(24)])

# As signed numbers, the counters 0, 100 and 200 are not a whole step apart.
wrapping = Program("""
func.func @f(%x: memref<300xi32>, %end: i8) {
  %c1 = arith.constant 1 : index
  %c100 = arith.constant 100 : index
  %zero = arith.constant 0 : i8
  %step = arith.constant 100 : i8
  tile.launch (%p) in (%c1) threads(96) {
    scf.for unsigned %k = %zero to %end step %step : i8 {
      %signed = arith.index_cast %k : i8 to index
      %at = arith.addi %signed, %c100 : index
      %t = tile.load %x[%at] : memref<300xi32> -> tensor<96xi32>
      %u = arith.addi %t, %t : tensor<96xi32>
      tile.store %u, %x[%at] : tensor<96xi32>, memref<300xi32>
    }
  }
  return
}""")
expected = np.ones(300, "i4")
for at in (100, 200, 44):
    expected[at : at + 96] *= 2
for result in wrapping.run_everywhere(np.ones(300, "i4"), -1):
    result.expect(0, expected)
