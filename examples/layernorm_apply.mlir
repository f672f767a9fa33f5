// The second half of a LayerNorm whose rows are split into equal shards, of which x holds one.
// moments[row, shard] is that shard's mean and its sum of squared deviations.

func.func @layernorm_apply(%x: memref<?x?xf16>, %scale: memref<?xf16>, %bias: memref<?xf16>,
                           %moments: memref<?x?x2xf32>, %y: memref<?x?xf16>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %step = arith.constant 1024 : index
  %zero = arith.constant 0.0 : f32
  %eps = arith.constant 1.0e-6 : f32
  %rows = memref.dim %x, %c0 : memref<?x?xf16>
  %width = memref.dim %x, %c1 : memref<?x?xf16>
  %shards = memref.dim %moments, %c1 : memref<?x?x2xf32>

  %y_rows = memref.dim %y, %c0 : memref<?x?xf16>
  %y_width = memref.dim %y, %c1 : memref<?x?xf16>
  %scale_width = memref.dim %scale, %c0 : memref<?xf16>
  %bias_width = memref.dim %bias, %c0 : memref<?xf16>
  %moments_rows = memref.dim %moments, %c0 : memref<?x?x2xf32>
  %y_rows_fit = arith.cmpi eq, %y_rows, %rows : index
  %y_width_fits = arith.cmpi eq, %y_width, %width : index
  %scale_fits = arith.cmpi eq, %scale_width, %width : index
  %bias_fits = arith.cmpi eq, %bias_width, %width : index
  %moments_fit = arith.cmpi eq, %moments_rows, %rows : index
  cf.assert %y_rows_fit, "y must have as many rows as x"
  cf.assert %y_width_fits, "y must be as wide as x"
  cf.assert %scale_fits, "scale must be as wide as x"
  cf.assert %bias_fits, "bias must be as wide as x"
  cf.assert %moments_fit, "moments must have as many rows as x"

  %width_i64 = arith.index_cast %width : index to i64
  %shards_i64 = arith.index_cast %shards : index to i64
  %w = arith.sitofp %width_i64 : i64 to f32
  %p = arith.sitofp %shards_i64 : i64 to f32
  %count = arith.mulf %w, %p : f32
  tile.launch (%row) in (%rows) {
    %sum = scf.for %shard = %c0 to %shards step %c1 iter_args(%so_far = %zero) -> f32 {
      %m = tile.load %moments[%row, %shard, %c0] : memref<?x?x2xf32> -> f32
      %next = arith.addf %so_far, %m : f32
      scf.yield %next : f32
    }
    %mean = arith.divf %sum, %p : f32
    // A shard's deviations grow by its own mean's distance from the row's.
    %spread = scf.for %shard = %c0 to %shards step %c1 iter_args(%so_far = %zero) -> f32 {
      %m = tile.load %moments[%row, %shard, %c0] : memref<?x?x2xf32> -> f32
      %within = tile.load %moments[%row, %shard, %c1] : memref<?x?x2xf32> -> f32
      %d = arith.subf %m, %mean : f32
      %dw = arith.mulf %d, %w : f32
      %between = arith.mulf %dw, %d : f32
      %both = arith.addf %between, %within : f32
      %next = arith.addf %so_far, %both : f32
      scf.yield %next : f32
    }
    %variance = arith.divf %spread, %count : f32
    %shifted = arith.addf %variance, %eps : f32
    %rstd = math.rsqrt %shifted : f32

    scf.for %at = %c0 to %width step %step {
      %v16 = tile.load %x[%row, %at] : memref<?x?xf16> -> tensor<1024xf16>
      %g = tile.load %scale[%at] : memref<?xf16> -> tensor<1024xf16>
      %b = tile.load %bias[%at] : memref<?xf16> -> tensor<1024xf16>
      %v = arith.extf %v16 : tensor<1024xf16> to tensor<1024xf32>
      %means = tile.broadcast %mean : f32 -> tensor<1024xf32>
      %rstds = tile.broadcast %rstd : f32 -> tensor<1024xf32>
      %centred = arith.subf %v, %means : tensor<1024xf32>
      %z = arith.mulf %centred, %rstds : tensor<1024xf32>
      %z16 = arith.truncf %z : tensor<1024xf32> to tensor<1024xf16>
      %scaled = arith.mulf %z16, %g : tensor<1024xf16>
      %result = arith.addf %scaled, %b : tensor<1024xf16>
      tile.store %result, %y[%row, %at] : tensor<1024xf16>, memref<?x?xf16>
    }
  }
  return
}
