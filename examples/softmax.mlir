// Softmax along rows of any length, one row per program: y = exp(x - max) / sum(exp(x - max)).
// Loads pad with -inf, which changes neither the maximum nor the sum.

!chunk = tensor<1024xf32>

func.func private @exp_above(%v: !chunk, %base: !chunk) -> !chunk {
  %difference = arith.subf %v, %base : !chunk
  %e = math.exp %difference fastmath<afn> : !chunk
  return %e : !chunk
}

func.func private @maximum(%v: !chunk) -> !chunk {
  %max = tile.reduce maxnumf %v axis 0 : !chunk -> f32
  %all = tile.broadcast %max : f32 -> !chunk
  return %all : !chunk
}

func.func private @inverse_sum(%v: !chunk) -> !chunk {
  %one = arith.constant 1.0 : f32
  %sum = tile.reduce add %v axis 0 : !chunk -> f32
  %inverse = arith.divf %one, %sum fastmath<afn, arcp> : f32
  %all = tile.broadcast %inverse : f32 -> !chunk
  return %all : !chunk
}

func.func @softmax(%x: memref<?x?xf32>, %y: memref<?x?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size = arith.constant 1024 : index
  %minus_inf = arith.constant 0xFF800000 : f32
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
      %v = tile.load %x[%row, %c0] pad %minus_inf : memref<?x?xf32> -> !chunk
      %max = func.call @maximum(%v) : (!chunk) -> !chunk
      %e = func.call @exp_above(%v, %max) : (!chunk, !chunk) -> !chunk
      %scale = func.call @inverse_sum(%e) : (!chunk) -> !chunk
      %result = arith.mulf %e, %scale : !chunk
      tile.store %result, %y[%row, %c0] : !chunk, memref<?x?xf32>
    }
  } else {
    // Two passes. In the first, each element of the tile keeps a maximum and a sum of its own, so
    // threads never wait for each other. The maximum starts finite, as -inf - -inf is NaN.
    tile.launch (%row) in (%rows) threads(256) {
      %lowest = arith.constant dense<0xFF7FFFFF> : !chunk
      %zeros = arith.constant dense<0.0> : !chunk
      %peaks, %sums = scf.for %at = %c0 to %width step %size
          iter_args(%peak = %lowest, %sum = %zeros) -> (!chunk, !chunk) {
        %v = tile.load %x[%row, %at] pad %minus_inf : memref<?x?xf32> -> !chunk
        %new_peak = arith.maxnumf %peak, %v : !chunk
        %decay = func.call @exp_above(%peak, %new_peak) : (!chunk, !chunk) -> !chunk
        %e = func.call @exp_above(%v, %new_peak) : (!chunk, !chunk) -> !chunk
        %new_sum = math.fma %sum, %decay, %e : !chunk
        scf.yield %new_peak, %new_sum : !chunk, !chunk
      }
      %max = func.call @maximum(%peaks) : (!chunk) -> !chunk
      %decays = func.call @exp_above(%peaks, %max) : (!chunk, !chunk) -> !chunk
      %shares = arith.mulf %sums, %decays : !chunk
      %scale = func.call @inverse_sum(%shares) : (!chunk) -> !chunk
      scf.for %at = %c0 to %width step %size {
        %v = tile.load %x[%row, %at] : memref<?x?xf32> -> !chunk
        %e = func.call @exp_above(%v, %max) : (!chunk, !chunk) -> !chunk
        %result = arith.mulf %e, %scale : !chunk
        tile.store %result, %y[%row, %at] : !chunk, memref<?x?xf32>
      }
    }
  }
  return
}
