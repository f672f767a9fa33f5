// Running sums along rows of any length, one row per program.

func.func @cumsum(%x: memref<?x?xf32>, %y: memref<?x?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size = arith.constant 1024 : index
  %rows = memref.dim %x, %c0 : memref<?x?xf32>
  %width = memref.dim %x, %c1 : memref<?x?xf32>
  %y_rows = memref.dim %y, %c0 : memref<?x?xf32>
  %y_width = memref.dim %y, %c1 : memref<?x?xf32>
  %same_rows = arith.cmpi eq, %rows, %y_rows : index
  %same_width = arith.cmpi eq, %width, %y_width : index
  %same = arith.andi %same_rows, %same_width : i1
  cf.assert %same, "y must have the shape of x"

  %fits_one_tile = arith.cmpi sle, %width, %size : index
  scf.if %fits_one_tile {
    tile.launch (%row) in (%rows) threads(128) {
      %v = tile.load %x[%row, %c0] : memref<?x?xf32> -> tensor<1024xf32>
      %sums = tile.scan add %v axis 0 : tensor<1024xf32>
      tile.store %sums, %y[%row, %c0] : tensor<1024xf32>, memref<?x?xf32>
    }
  } else {
    // Each tile starts from the last sum of the one before.
    tile.launch (%row) in (%rows) threads(128) {
      %zero = arith.constant 0.0 : f32
      %last = arith.constant 1023 : index
      scf.for %at = %c0 to %width step %size iter_args(%carry = %zero) -> f32 {
        %v = tile.load %x[%row, %at] : memref<?x?xf32> -> tensor<1024xf32>
        %own = tile.scan add %v axis 0 : tensor<1024xf32>
        %before = tile.broadcast %carry : f32 -> tensor<1024xf32>
        %sums = arith.addf %before, %own : tensor<1024xf32>
        tile.store %sums, %y[%row, %at] : tensor<1024xf32>, memref<?x?xf32>
        %total = tile.slice %sums[%last] : tensor<1024xf32> -> f32
        scf.yield %total : f32
      }
    }
  }
  return
}
