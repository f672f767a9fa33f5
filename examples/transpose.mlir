// y = the transpose of x, one 64 x 64 tile per program. Both the load and the store move along
// rows; the compiler takes the tile through shared memory between them.

func.func @transpose(%x: memref<?x?xf32>, %y: memref<?x?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size = arith.constant 64 : index
  %rows = memref.dim %x, %c0 : memref<?x?xf32>
  %columns = memref.dim %x, %c1 : memref<?x?xf32>
  %y_rows = memref.dim %y, %c0 : memref<?x?xf32>
  %y_columns = memref.dim %y, %c1 : memref<?x?xf32>
  %rows_fit = arith.cmpi eq, %y_rows, %columns : index
  %columns_fit = arith.cmpi eq, %y_columns, %rows : index
  %fits = arith.andi %rows_fit, %columns_fit : i1
  cf.assert %fits, "y must have the transposed shape of x"

  %across = arith.ceildivui %columns, %size : index
  %down = arith.ceildivui %rows, %size : index
  tile.launch (%j, %i) in (%across, %down) threads(256) {
    %row = arith.muli %i, %size : index
    %column = arith.muli %j, %size : index
    %t = tile.load %x[%row, %column] : memref<?x?xf32> -> tensor<64x64xf32>
    %u = tile.transpose %t [1, 0] : tensor<64x64xf32> -> tensor<64x64xf32>
    tile.store %u, %y[%column, %row] : tensor<64x64xf32>, memref<?x?xf32>
  }
  return
}
