// LayerNorm, one row per program: y = (x - mean) * rsqrt(variance + eps) * scale + bias.
// The row stays in registers, so the variance can come from centred values, which do not cancel.

func.func private @mean(%t: tensor<4096xf32>) -> f32 {
  %width = arith.constant 4096.0 : f32
  %sum = tile.reduce add %t axis 0 : tensor<4096xf32> -> f32
  %mean = arith.divf %sum, %width : f32
  return %mean : f32
}

func.func @layernorm(%x: memref<?x4096xf16>, %scale: memref<4096xf16>, %bias: memref<4096xf16>,
                     %y: memref<?x4096xf16>, %eps: f32) {
  %c0 = arith.constant 0 : index
  %rows = memref.dim %x, %c0 : memref<?x4096xf16>
  %y_rows = memref.dim %y, %c0 : memref<?x4096xf16>
  %same = arith.cmpi eq, %rows, %y_rows : index
  cf.assert %same, "y must have as many rows as x"
  tile.launch (%row) in (%rows) threads(256) {
    %v16 = tile.load %x[%row, %c0] : memref<?x4096xf16> -> tensor<4096xf16>
    %g16 = tile.load %scale[%c0] : memref<4096xf16> -> tensor<4096xf16>
    %b16 = tile.load %bias[%c0] : memref<4096xf16> -> tensor<4096xf16>
    %v = arith.extf %v16 : tensor<4096xf16> to tensor<4096xf32>
    %mean = func.call @mean(%v) : (tensor<4096xf32>) -> f32
    %means = tile.broadcast %mean : f32 -> tensor<4096xf32>
    %centred = arith.subf %v, %means : tensor<4096xf32>
    %squares = arith.mulf %centred, %centred : tensor<4096xf32>
    %variance = func.call @mean(%squares) : (tensor<4096xf32>) -> f32
    %shifted = arith.addf %variance, %eps : f32
    %rstd = math.rsqrt %shifted fastmath<afn> : f32
    %rstds = tile.broadcast %rstd : f32 -> tensor<4096xf32>
    %z = arith.mulf %centred, %rstds : tensor<4096xf32>
    %g = arith.extf %g16 : tensor<4096xf16> to tensor<4096xf32>
    %b = arith.extf %b16 : tensor<4096xf16> to tensor<4096xf32>
    %scaled = arith.mulf %z, %g : tensor<4096xf32>
    %result = arith.addf %scaled, %b : tensor<4096xf32>
    %result16 = arith.truncf %result : tensor<4096xf32> to tensor<4096xf16>
    tile.store %result16, %y[%row, %c0] : tensor<4096xf16>, memref<?x4096xf16>
  }
  return
}
