// c = a x b, summed in f32, one 128 x 256 tile of c per program. Loads pad with zero, which adds
// nothing to a sum, so any sizes are right. The compiler chooses the threads, overlaps the loads
// with the products and uses the target's matrix units.

!matrix = memref<?x?xf16>
!left = tensor<128x64xf16>
!right = tensor<64x256xf16>
!sums = tensor<128x256xf32>

func.func @matmul(%a: !matrix, %b: !matrix, %c: !matrix) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %height = arith.constant 128 : index
  %width = arith.constant 256 : index
  %step = arith.constant 64 : index
  %m = memref.dim %a, %c0 : !matrix
  %k = memref.dim %a, %c1 : !matrix
  %n = memref.dim %b, %c1 : !matrix
  %b_rows = memref.dim %b, %c0 : !matrix
  %c_rows = memref.dim %c, %c0 : !matrix
  %c_columns = memref.dim %c, %c1 : !matrix
  %b_fits = arith.cmpi eq, %b_rows, %k : index
  cf.assert %b_fits, "b must have a row for each column of a"
  %rows_fit = arith.cmpi eq, %c_rows, %m : index
  %columns_fit = arith.cmpi eq, %c_columns, %n : index
  %c_fits = arith.andi %rows_fit, %columns_fit : i1
  cf.assert %c_fits, "c must have the rows of a and the columns of b"

  %down = arith.ceildivui %m, %height : index
  %across = arith.ceildivui %n, %width : index
  tile.launch (%i, %j) in (%down, %across) {
    %row = arith.muli %i, %height : index
    %column = arith.muli %j, %width : index
    %zeros = arith.constant dense<0.0> : !sums
    %product = scf.for %at = %c0 to %k step %step iter_args(%sums = %zeros) -> !sums {
      %left = tile.load %a[%row, %at] : !matrix -> !left
      %right = tile.load %b[%at, %column] : !matrix -> !right
      %more = tile.dot %left, %right, %sums : !left, !right -> !sums
      scf.yield %more : !sums
    }
    %rounded = arith.truncf %product : !sums to tensor<128x256xf16>
    tile.store %rounded, %c[%row, %column] : tensor<128x256xf16>, !matrix
  }
  return
}
