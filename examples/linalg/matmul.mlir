// The product of two f16 matrices, summed in f32.

!factor = tensor<?x?xf16>
!product = tensor<?x?xf32>

func.func @matmul(%a: !factor, %b: !factor) -> !product {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %m = tensor.dim %a, %c0 : !factor
  %n = tensor.dim %b, %c1 : !factor
  %empty = tensor.empty(%m, %n) : !product
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : !product) -> !product
  %c = linalg.matmul ins(%a, %b : !factor, !factor) outs(%zeros : !product) -> !product
  return %c : !product
}
