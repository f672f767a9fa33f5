# RUN: %python %s
# Grids, temporaries, views and assertions.
import numpy as np
from tiletest import Program

grid = Program("""
func.func @f(%y: memref<?x?x?xi32>, %a: index, %b: index, %c: index) {
  tile.launch (%i, %j, %k) in (%a, %b, %c) threads(1) {
    %v = arith.index_cast %j : index to i32
    tile.store %v, %y[%i, %j, %k] : i32, memref<?x?x?xi32>
  }
  return
}""")
# The last is past the hardware's limit for its axis.
for extents in ((2, 3, 2), (2, 0, 2), (-1, 3, 2), (1, 65540, 1)):
    y = np.full([max(extent, 1) for extent in extents], -1, "i4")
    for result in grid.run_everywhere(y, *extents):
        result.expect(0, np.indices(y.shape)[1] if min(extents) > 0 else y)

for result in grid.run_everywhere(y, 2**62, 2**62, 0):
    result.expect(0, y)

# Two temporaries trade places round a host loop.
ping_pong = Program("""
func.func private @shift(%from: memref<?xf32>, %to: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  tile.launch (%i) in (%c1) {
    %t = tile.load %from[%c1] : memref<?xf32> -> tensor<512xf32>
    tile.store %t, %to[%c0] : tensor<512xf32>, memref<?xf32>
  }
  return
}
func.func @f(%x: memref<?xf32>, %trips: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %x, %c0 : memref<?xf32>
  %a = memref.alloc(%n) : memref<?xf32>
  %b = memref.alloc(%n) : memref<?xf32>
  func.call @shift(%x, %a) : (memref<?xf32>, memref<?xf32>) -> ()
  %r:2 = scf.for %k = %c0 to %trips step %c1 iter_args(%from = %a, %to = %b) -> (memref<?xf32>, memref<?xf32>) {
    func.call @shift(%from, %to) : (memref<?xf32>, memref<?xf32>) -> ()
    scf.yield %to, %from : memref<?xf32>, memref<?xf32>
  }
  func.call @shift(%r#0, %x) : (memref<?xf32>, memref<?xf32>) -> ()
  memref.dealloc %a : memref<?xf32>
  memref.dealloc %b : memref<?xf32>
  return
}""")
x = np.arange(500, dtype="f4")
for result in ping_pong.run_everywhere(x, 3):
    result.expect(0, np.r_[x[5:], np.zeros(5)])


def viewing(view, view_type, on_device):
    """A program that copies %v, a rank-2 view of %x, to %y."""
    return Program(f"""
    !view = {view_type}
    func.func @f(%x: memref<?x?xf32>, %y: memref<8x8xf32>, %a: index, %b: index, %s: index) {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      {"" if on_device else view}
      tile.launch (%i) in (%c1) {{
        {view if on_device else ""}
        %t = tile.load %v[%c0, %c0] : !view -> tensor<8x8xf32>
        tile.store %t, %y[%c0, %c0] : tensor<8x8xf32>, memref<8x8xf32>
      }}
      return
    }}""")


def padded(block):
    return np.pad(block, [(0, 8), (0, 8)])[:8, :8]


x, y = np.arange(1, 61, dtype="f4").reshape(6, 10), np.zeros((8, 8), "f4")
for on_device in (False, True):
    subview = viewing(
        "%v = memref.subview %x[1, %a] [4, %b] [1, %s] : memref<?x?xf32> to !view",
        "memref<4x?xf32, strided<[?, ?], offset: ?>>",
        on_device,
    )
    for arguments, block in (
        ((2, 3, 3), x[1:5, 2::3]),
        ((9, 5, -2), x[1:5, 9::-2]),
        ((10, 0, 1), x[1:5, :0]),
    ):
        for result in subview.run_everywhere(x, y, *arguments):
            result.expect(1, padded(block), what=arguments)
    for arguments in ((2, 4, 3), (-1, 2, 1), (0, -1, 1), (3, 3, -2), (0, 5, 2**62), (2**40, 1, 1)):
        subview.expect_error("subview", x, y, *arguments)

    reshape = viewing(
        """%flat = memref.collapse_shape %x [[0, 1]] : memref<?x?xf32> into memref<?xf32>
        %v = memref.expand_shape %flat [[0, 1]] output_shape [%a, %b] : memref<?xf32> into !view""",
        "memref<?x?xf32>",
        on_device,
    )
    for result in reshape.run_everywhere(x, y, 12, 5, 0):
        result.expect(1, padded(x.reshape(12, 5)))
    for sizes in ((12, 6), (-12, -5), (2**62 + 15, 4)):
        reshape.expect_error("expand_shape", x, y, *sizes, 0)

    cast = viewing("%v = memref.cast %x : memref<?x?xf32> to !view", "memref<6x?xf32>", on_device)
    for result in cast.run_everywhere(x, y, 0, 0, 0):
        result.expect(1, padded(x))
    cast.expect_error("cast", x[:5], y, 0, 0, 0)

# An assertion on the device skips no barrier, and names its line.
asserting = Program("""
func.func @f(%x: memref<?x256xf32>) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %rows = memref.dim %x, %c0 : memref<?x256xf32>
  tile.launch (%i) in (%rows) threads(128) {
    %t = tile.load %x[%i, %c0] : memref<?x256xf32> -> tensor<256xf32>
    %least = tile.reduce minimumf %t axis 0 : tensor<256xf32> -> f32
    %fine = arith.cmpf oge, %least, %zero : f32
    cf.assert %fine, "a \\"negative\\" element"
    %sum = tile.reduce add %t axis 0 : tensor<256xf32> -> f32
    tile.store %sum, %x[%i, %c0] : f32, memref<?x256xf32>
  }
  return
}""")
x = np.ones((3, 256), "f4")
for result in asserting.run_everywhere(x):
    result.expect(0, np.c_[[256] * 3, x[:, 1:]])
x[2, 100] = -1
asserting.expect_error('program.mlir:10:5: a "negative" element', x)
