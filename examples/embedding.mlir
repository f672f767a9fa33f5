// y[i] = table[ids[i]], or zeros for an id that the table lacks. The columns of the gather count up
// by one, which the compiler sees, so it reads each row with wide accesses.

func.func @embedding(%table: memref<?x?xf32>, %ids: memref<?xi32>, %y: memref<?x?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %c128 = arith.constant 128 : index
  %n = memref.dim %ids, %c0 : memref<?xi32>
  %width = memref.dim %table, %c1 : memref<?x?xf32>
  %y_rows = memref.dim %y, %c0 : memref<?x?xf32>
  %y_width = memref.dim %y, %c1 : memref<?x?xf32>
  %rows_fit = arith.cmpi eq, %y_rows, %n : index
  %width_fits = arith.cmpi eq, %y_width, %width : index
  cf.assert %rows_fit, "y must have one row for each id"
  cf.assert %width_fits, "y must be as wide as the table"

  %down = arith.ceildivui %n, %c8 : index
  %across = arith.ceildivui %width, %c128 : index
  tile.launch (%i, %j) in (%down, %across) threads(128) {
    %row = arith.muli %i, %c8 : index
    %column = arith.muli %j, %c128 : index
    %some_ids = tile.load %ids[%row] : memref<?xi32> -> tensor<8xi32>
    %steps = tile.iota : tensor<128xindex>
    %first = tile.broadcast %column : index -> tensor<128xindex>
    %some_columns = arith.addi %first, %steps : tensor<128xindex>
    %rows = tile.broadcast %some_ids dims [0] : tensor<8xi32> -> tensor<8x128xi32>
    %columns = tile.broadcast %some_columns dims [1] : tensor<128xindex> -> tensor<8x128xindex>
    %t = tile.gather %table[%rows, %columns]
        : memref<?x?xf32>[tensor<8x128xi32>, tensor<8x128xindex>] -> tensor<8x128xf32>
    tile.store %t, %y[%row, %column] : tensor<8x128xf32>, memref<?x?xf32>
  }
  return
}
