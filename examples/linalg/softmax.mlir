// Softmax along rows of any length.

!matrix = tensor<?x?xf32>

func.func @softmax(%x: !matrix) -> !matrix {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = tensor.dim %x, %c0 : !matrix
  %width = tensor.dim %x, %c1 : !matrix
  %empty = tensor.empty(%rows, %width) : !matrix
  %y = linalg.softmax dimension(1) ins(%x : !matrix) outs(%empty : !matrix) -> !matrix
  return %y : !matrix
}
