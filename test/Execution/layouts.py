# RUN: %python %s
# Tiles whose users disagree on a layout.
import numpy as np
from tiletest import Program, targets_with

rng = np.random.default_rng(0)

transpose = Program("""
!flipped = memref<?x?xf32, strided<[1, ?]>>
func.func @f(%x: memref<?x?xf32>, %y: memref<?x?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  %rows = memref.dim %x, %c0 : memref<?x?xf32>
  %columns = memref.dim %x, %c1 : memref<?x?xf32>
  %down = arith.ceildivui %rows, %c64 : index
  %across = arith.ceildivui %columns, %c64 : index
  %flipped = memref.transpose %y (i, j) -> (j, i) : memref<?x?xf32> to !flipped
  tile.launch (%i, %j) in (%down, %across) threads(256) {
    %r = arith.muli %i, %c64 : index
    %c = arith.muli %j, %c64 : index
    %t = tile.load %x[%r, %c] : memref<?x?xf32> -> tensor<64x64xf32>
    tile.store %t, %flipped[%r, %c] : tensor<64x64xf32>, !flipped
  }
  return
}""")
for shape in ((128, 192), (100, 72), (67, 131)):
    x = rng.standard_normal(shape).astype("f4")
    for result in transpose.run_everywhere(x, np.zeros(shape[::-1], "f4")):
        result.expect(1, x.T)
x = np.zeros((128, 128), "f4")
for stats in transpose.count_everywhere(x, x.copy()):
    assert stats["sectors"] == stats["ideal_sectors"] and stats["bank_conflicts"] == 0, stats
    assert stats["global_bytes"] == 16 * stats["global_accesses"], stats

# One vector goes along both axes; a reduction comes back along the other; a table, an iota and a
# transposing broadcast join in.
table = rng.integers(-9, 9, 37)
mixed = Program(f"""
!square = tensor<37x37xi32>
func.func @f(%v: memref<37xi32>, %y: memref<37x37xi32>, %z: memref<2x37x37xi32>) {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %table = arith.constant dense<{table.tolist()}> : tensor<37xi32>
  tile.launch (%i) in (%c1) threads(96) {{
    %t = tile.load %v[%c0] : memref<37xi32> -> tensor<37xi32>
    %n = tile.iota : tensor<37xi32>
    %u = arith.addi %t, %table : tensor<37xi32>
    %w = arith.muli %t, %n : tensor<37xi32>
    %rows = tile.broadcast %u dims [0] : tensor<37xi32> -> !square
    %columns = tile.broadcast %w dims [1] : tensor<37xi32> -> !square
    %outer = arith.muli %rows, %columns : !square
    %sums = tile.reduce add %outer axis 1 : !square -> tensor<37xi32>
    %back = tile.broadcast %sums dims [1] : tensor<37xi32> -> !square
    %total = arith.addi %outer, %back : !square
    tile.store %total, %y[%c0, %c0] : !square, memref<37x37xi32>
    %twice = tile.broadcast %total dims [2, 1] : !square -> tensor<2x37x37xi32>
    tile.store %twice, %z[%c0, %c0, %c0] : tensor<2x37x37xi32>, memref<2x37x37xi32>
  }}
  return
}}""")
v = rng.integers(-9, 9, 37).astype("i4")
outer = np.outer(v + table, v * np.arange(37))
total = outer + outer.sum(1)
for options in ("", "coalesce=false"):
    arguments = v, np.zeros((37, 37), "i4"), np.zeros((2, 37, 37), "i4")
    for result in mixed.run_everywhere(*arguments, options=options):
        result.expect(1, total)
        result.expect(2, [total.T, total.T])

# Far more elements than registers.
huge = Program("""
!rows = memref<2x131072xf32>
func.func @f(%x: !rows, %y: !rows, %z: !rows) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  tile.launch (%i) in (%c1) threads(128) {
    %a = tile.load %x[%c0, %c0] : !rows -> tensor<2x131072xf32>
    %b = tile.load %y[%c0, %c0] : !rows -> tensor<2x131072xf32>
    %c = arith.addf %a, %b : tensor<2x131072xf32>
    tile.store %c, %z[%c0, %c0] : tensor<2x131072xf32>, !rows
  }
  return
}""")
x, y = rng.standard_normal((2, 2, 131072)).astype("f4")
roomy = targets_with(buffer_bytes=x.nbytes)
for options in ("", "versions=general"):
    for result in huge.run_everywhere(x, y, x, options=options, targets=roomy):
        result.expect(2, x + y)

# A transposition too large for static shared memory, under an i1 argument.
large = Program("""
!flipped = memref<128x128xf32, strided<[1, 128]>>
func.func @f(%x: memref<128x128xf32>, %y: memref<128x128xf32>, %negates: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %flipped = memref.transpose %y (i, j) -> (j, i) : memref<128x128xf32> to !flipped
  tile.launch (%i) in (%c1) threads(512) {
    %t = tile.load %x[%c0, %c0] : memref<128x128xf32> -> tensor<128x128xf32>
    %n = arith.negf %t : tensor<128x128xf32>
    %u = arith.select %negates, %n, %t : tensor<128x128xf32>
    tile.store %u, %flipped[%c0, %c0] : tensor<128x128xf32>, !flipped
  }
  return
}""")
x = rng.standard_normal((128, 128)).astype("f4")
for negates, sign in (("true", -1), ("false", 1)):
    for result in large.run_everywhere(x, np.zeros_like(x), negates):
        result.expect(1, sign * x.T)
stats = large.run(x, x.copy(), "true", target="sm_90", stats=True).stats
assert stats["barriers"] == 1 and stats["sectors"] == stats["ideal_sectors"], stats
