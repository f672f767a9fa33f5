// RUN: tile-opt %s --convert-tile-to-gpu | FileCheck %s
// RUN: tile-opt %s --convert-tile-to-gpu=fuse-multiply-add=false | FileCheck %s --check-prefix=EXACT

// CHECK: arith.mulf {{.*}} fastmath<contract>
// CHECK: arith.addf {{.*}} fastmath<contract>
// EXACT: gpu.func
// EXACT-NOT: contract
func.func @square_plus(%m: memref<?xf32>, %n: index) {
  tile.launch (%i) in (%n) {
    %t = tile.load %m[%i] : memref<?xf32> -> tensor<32xf32>
    %square = arith.mulf %t, %t : tensor<32xf32>
    %sum = arith.addf %square, %t : tensor<32xf32>
    tile.store %sum, %m[%i] : tensor<32xf32>, memref<?xf32>
  }
  return
}
