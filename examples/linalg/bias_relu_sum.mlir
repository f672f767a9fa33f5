// sums[i] = the sum over j of max(x[i, j] + bias[j], 0). The five ops become one kernel.

!matrix = tensor<?x?xf32>

func.func @bias_relu_sum(%x: !matrix, %bias: tensor<?xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %rows = tensor.dim %x, %c0 : !matrix
  %width = tensor.dim %x, %c1 : !matrix
  %empty = tensor.empty(%rows, %width) : !matrix
  %biases = linalg.broadcast ins(%bias : tensor<?xf32>) outs(%empty : !matrix) dimensions = [0]
  %biased = linalg.add ins(%x, %biases : !matrix, !matrix) outs(%empty : !matrix) -> !matrix
  %relu = linalg.map ins(%biased : !matrix) outs(%empty : !matrix) (%value: f32, %unused: f32) {
    %positive = arith.maximumf %value, %zero : f32
    linalg.yield %positive : f32
  }
  %column = tensor.empty(%rows) : tensor<?xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%column : tensor<?xf32>) -> tensor<?xf32>
  %sums = linalg.reduce { arith.addf } ins(%relu : !matrix) outs(%zeros : tensor<?xf32>) dimensions = [1]
  return %sums : tensor<?xf32>
}
