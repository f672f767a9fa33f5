# RUN: %python %s
# Every element is checked in every dimension, at both ends.
import numpy as np
from tiletest import At, Program, for_each, targets_with


def window(array, starts, shape, pad):
    """The block of `array` at `starts`, padded."""
    block = np.full(shape, pad, array.dtype)
    for at in np.ndindex(*shape):
        where = tuple(start + step for start, step in zip(starts, at, strict=True))
        if all(0 <= i < size for i, size in zip(where, array.shape, strict=True)):
            block[at] = array[where]
    return block


ends = Program("""
func.func @f(%x: memref<?xi32>, %y: memref<4x4xi32>, %before: index, %after: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %minus2 = arith.constant -2 : index
  %c6 = arith.constant 6 : index
  tile.launch (%i) in (%c1) {
    %a = tile.load %x[%minus2] : memref<?xi32> -> tensor<4xi32>
    %b = tile.load %x[%c6] : memref<?xi32> -> tensor<4xi32>
    %c = tile.load %x[%before] : memref<?xi32> -> tensor<4xi32>
    %d = tile.load %x[%after] : memref<?xi32> -> tensor<4xi32>
    tile.store %a, %y[%c0, %c0] : tensor<4xi32>, memref<4x4xi32>
    tile.store %b, %y[%c1, %c0] : tensor<4xi32>, memref<4x4xi32>
    tile.store %c, %y[%c2, %c0] : tensor<4xi32>, memref<4x4xi32>
    tile.store %d, %y[%c3, %c0] : tensor<4xi32>, memref<4x4xi32>
  }
  return
}""")
for result in ends.run_everywhere(np.arange(1, 9, dtype="i4"), np.zeros((4, 4), "i4"), -2, 6):
    result.expect(1, [[0, 0, 1, 2], [7, 8, 0, 0]] * 2)

# Offsets at the ends of the range of `index` must not wrap into the buffer.
block = Program("""
func.func @f(%x: memref<?x?xf32>, %y: memref<12x40xf32>, %z: memref<?x?xf32>, %r: index, %c: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %pad = arith.constant -5.0 : f32
  tile.launch (%i) in (%c1) threads(64) {
    %t = tile.load %x[%r, %c] pad %pad : memref<?x?xf32> -> tensor<12x40xf32>
    tile.store %t, %y[%c0, %c0] : tensor<12x40xf32>, memref<12x40xf32>
    tile.store %t, %z[%r, %c] : tensor<12x40xf32>, memref<?x?xf32>
  }
  return
}""")


def check_block(case):
    shape, row, column = case
    x = np.arange(1, 1 + np.prod(shape), dtype="f4").reshape(shape)
    rows, columns = (np.arange(size).astype(object) for size in shape)
    inside = np.outer(
        (row <= rows) & (rows < row + 12), (column <= columns) & (columns < column + 40)
    )
    for result in block.run_everywhere(x, np.zeros((12, 40), "f4"), np.zeros_like(x), row, column):
        result.expect(1, window(x, (row, column), (12, 40), -5), what=case)
        result.expect(2, np.where(inside, x, 0), what=case)


for_each(
    check_block,
    [
        ((20, 64), 4, 8),
        ((20, 64), -3, -4),
        ((20, 64), 15, 44),
        ((20, 64), 1, 3),
        ((7, 33), -2, -1),
        ((0, 8), 0, 0),
        ((20, 64), 2**63 - 1, 0),
        ((20, 64), 0, -(2**63)),
        ((20, 64), 2**32, 2**32),
        ((20, 64), 2**58, 2**63 - 4),
    ],
)

# A wide store covers no more than its mask.
fill = Program("""
func.func @f(%x: memref<1024xi16>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %sevens = arith.constant dense<7> : tensor<1024xi16>
  %head = memref.subview %x[0] [%n] [1] : memref<1024xi16> to memref<?xi16, strided<[1]>>
  tile.launch (%i) in (%c1) threads(128) {
    tile.store %sevens, %head[%c0] : tensor<1024xi16>, memref<?xi16, strided<[1]>>
  }
  return
}""")
for n in (0, 1, 5, 1023):
    for result in fill.run_everywhere(np.full(1024, -1, "i2"), n):
        result.expect(0, np.where(np.arange(1024) < n, 7, -1))

# Alignment must hold for every program, not just the first.
skewed = Program("""
func.func @f(%x: memref<?xf32>, %y: memref<8x256xf32>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  tile.launch (%r) in (%c8) threads(32) {
    %at = arith.remui %r, %c4 : index
    %t = tile.load %x[%at] : memref<?xf32> -> tensor<256xf32>
    tile.store %t, %y[%r, %c0] : tensor<256xf32>, memref<8x256xf32>
  }
  return
}""")
x = np.arange(300, dtype="f4")
for result in skewed.run_everywhere(At(x, 0), np.zeros((8, 256), "f4")):
    result.expect(1, [x[r % 4 :][:256] for r in range(8)])

# Rows that start 2^31 and 2^32 bytes into a buffer are not row 0.
far = Program("""
!big = memref<?x1048576xi8>
func.func @f(%y: memref<2x64xi8>, %rows: index, %row: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %nines = arith.constant dense<9> : tensor<64xi8>
  %big = memref.alloc(%rows) : !big
  tile.launch (%i) in (%c1) {
    %n = tile.iota : tensor<64xi8>
    tile.store %nines, %big[%c0, %c0] : tensor<64xi8>, !big
    tile.store %n, %big[%row, %c0] : tensor<64xi8>, !big
    %a = tile.load %big[%c0, %c0] : !big -> tensor<64xi8>
    %b = tile.load %big[%row, %c0] : !big -> tensor<64xi8>
    tile.store %a, %y[%c0, %c0] : tensor<64xi8>, memref<2x64xi8>
    tile.store %b, %y[%c1, %c0] : tensor<64xi8>, memref<2x64xi8>
  }
  return
}""")
roomy = targets_with(buffer_bytes=4097 * 2**20)
for row in (2048, 4096):
    for result in far.run_everywhere(np.zeros((2, 64), "i1"), 4097, row, targets=roomy):
        result.expect(0, [[9] * 64, range(64)])
