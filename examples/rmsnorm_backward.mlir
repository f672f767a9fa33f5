// The gradients of y = x * r * w, where r = rsqrt(mean(x * x) + eps), from dy:
//   dx = r * (dy * w - x * r * r * mean(dy * w * x))      dw = the sum over rows of dy * x * r
// Each program sums dw over its own rows, and a second launch adds those sums up. Unlike atomics,
// that gives the same bits every time.

!row = tensor<1024xf32>
!rows = memref<?x1024xf32>

func.func @rmsnorm_backward(%input: !rows, %weight: memref<1024xf32>, %output_gradient: !rows,
                            %input_gradient: !rows, %weight_gradient: memref<1024xf32>, %eps: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : index
  %width = arith.constant 1024.0 : f32
  %rows = memref.dim %input, %c0 : !rows
  %dy_rows = memref.dim %output_gradient, %c0 : !rows
  %dx_rows = memref.dim %input_gradient, %c0 : !rows
  %dy_fits = arith.cmpi eq, %dy_rows, %rows : index
  %dx_fits = arith.cmpi eq, %dx_rows, %rows : index
  %fits = arith.andi %dy_fits, %dx_fits : i1
  cf.assert %fits, "the input and both gradients must have the same number of rows"

  %limit = tile.param "rmsnorm_backward.programs" default 1024 : index
  %at_least_one = arith.maxsi %limit, %c1 : index
  %programs = arith.minsi %rows, %at_least_one : index
  %partial = memref.alloc(%programs) : !rows
  tile.launch (%program) in (%programs) threads(128) {
    %w = tile.load %weight[%c0] : memref<1024xf32> -> !row
    %zeros = arith.constant dense<0.0> : !row
    %dw = scf.for %row = %program to %rows step %programs iter_args(%so_far = %zeros) -> !row {
      %x = tile.load %input[%row, %c0] : !rows -> !row
      %dy = tile.load %output_gradient[%row, %c0] : !rows -> !row
      %g = arith.mulf %dy, %w : !row
      %xx = arith.mulf %x, %x : !row
      %gx = arith.mulf %g, %x : !row
      // Two sums in one reduction share its barrier.
      %xx_sum, %gx_sum = tile.reduce_by %xx, %gx axis 0 : !row, !row -> f32, f32 {
      ^bb0(%xx0: f32, %gx0: f32, %xx1: f32, %gx1: f32):
        %xx01 = arith.addf %xx0, %xx1 : f32
        %gx01 = arith.addf %gx0, %gx1 : f32
        tile.yield %xx01, %gx01 : f32, f32
      }
      %xx_mean = arith.divf %xx_sum, %width : f32
      %gx_mean = arith.divf %gx_sum, %width : f32
      %shifted = arith.addf %xx_mean, %eps : f32
      %r = math.rsqrt %shifted fastmath<afn> : f32
      %pull = arith.mulf %gx_mean, %r : f32
      %rs = tile.broadcast %r : f32 -> !row
      %pulls = tile.broadcast %pull : f32 -> !row
      %normed = arith.mulf %x, %rs : !row
      %along = arith.mulf %normed, %pulls : !row
      %across = arith.subf %g, %along : !row
      %dx = arith.mulf %across, %rs : !row
      tile.store %dx, %input_gradient[%row, %c0] : !row, !rows
      %next = math.fma %dy, %normed, %so_far : !row
      scf.yield %next : !row
    }
    tile.store %dw, %partial[%program, %c0] : !row, !rows
  }
  tile.launch (%strip) in (%c32) threads(256) {
    %column = arith.muli %strip, %c32 : index
    %zeros = arith.constant dense<0.0> : tensor<32x32xf32>
    %sums = scf.for %row = %c0 to %programs step %c32 iter_args(%so_far = %zeros) -> tensor<32x32xf32> {
      %t = tile.load %partial[%row, %column] : !rows -> tensor<32x32xf32>
      %next = arith.addf %so_far, %t : tensor<32x32xf32>
      scf.yield %next : tensor<32x32xf32>
    }
    %dw = tile.reduce add %sums axis 0 : tensor<32x32xf32> -> tensor<32xf32>
    tile.store %dw, %weight_gradient[%column] : tensor<32xf32>, memref<1024xf32>
  }
  memref.dealloc %partial : !rows
  return
}
