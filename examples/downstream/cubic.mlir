// y = 2x^3 - 3x + 0.5
func.func @cubic(%x: memref<?xf32>, %y: memref<?xf32>) {
  poly.eval [2.0, 0.0, -3.0, 0.5] at %x into %y : memref<?xf32>
  return
}
