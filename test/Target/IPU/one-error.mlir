// RUN: not tile-compile %s --target=ipu2 --emit=ipu-asm -o %t.s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not="error: the"

// Each version of the launch meets this error, but it is printed once.
func.func @copy(%x: memref<?xf64>, %y: memref<?xf64>, %n: index) {
  tile.launch (%i) in (%n) {
    // CHECK: :[[#@LINE+1]]:10: error: the IPU has no f64
    %t = tile.load %x[%i] : memref<?xf64> -> tensor<8xf64>
    tile.store %t, %y[%i] : tensor<8xf64>, memref<?xf64>
  }
  return
}
