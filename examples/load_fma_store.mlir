// y = a * b + c, a row to each program. It loads far more than it computes, so
// it shows what occupancy costs in loads in flight. Compare:
//
//   tile-compile load_fma_store.mlir --target=gfx906 --report -o /dev/null \
//     --pipeline-options=occupancy=max        (and occupancy=relaxed)

func.func @load_fma_store(%a: memref<?x16384xf32>, %b: memref<?x16384xf32>,
                          %c: memref<?x16384xf32>, %y: memref<?x16384xf32>) {
  %c0 = arith.constant 0 : index
  %step = arith.constant 1024 : index
  %width = arith.constant 16384 : index
  %rows = memref.dim %y, %c0 : memref<?x16384xf32>
  %rows_a = memref.dim %a, %c0 : memref<?x16384xf32>
  %fits_a = arith.cmpi eq, %rows_a, %rows : index
  cf.assert %fits_a, "a and y must have the same number of rows"
  %rows_b = memref.dim %b, %c0 : memref<?x16384xf32>
  %fits_b = arith.cmpi eq, %rows_b, %rows : index
  cf.assert %fits_b, "b and y must have the same number of rows"
  %rows_c = memref.dim %c, %c0 : memref<?x16384xf32>
  %fits_c = arith.cmpi eq, %rows_c, %rows : index
  cf.assert %fits_c, "c and y must have the same number of rows"
  tile.launch (%row) in (%rows) threads(256) {
    scf.for %at = %c0 to %width step %step {
      %ta = tile.load %a[%row, %at] : memref<?x16384xf32> -> tensor<1024xf32>
      %tb = tile.load %b[%row, %at] : memref<?x16384xf32> -> tensor<1024xf32>
      %tc = tile.load %c[%row, %at] : memref<?x16384xf32> -> tensor<1024xf32>
      %ty = math.fma %ta, %tb, %tc : tensor<1024xf32>
      tile.store %ty, %y[%row, %at] : tensor<1024xf32>, memref<?x16384xf32>
    }
  }
  return
}
