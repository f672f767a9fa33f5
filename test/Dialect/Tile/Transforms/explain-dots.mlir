// RUN: tile-opt %s --tile-to-nvvm='versions=fast remarks=true' -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --check-prefixes=CHECK,HOPPER
// RUN: tile-opt %s --tile-to-nvvm='chip=sm_80 versions=fast remarks=true' -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --check-prefixes=CHECK,AMPERE

!factor = tensor<64x32xf32>
!square = tensor<32x32xf32>

func.func @products(%a: memref<?x?xf32>, %b: memref<32x32xf32>, %c: memref<64x32xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %step = arith.constant 32 : index
  tile.launch (%i) in (%c1) {
    %zeros = arith.constant dense<0.0> : !factor
    %right = tile.load %b[%c0, %c0] : memref<32x32xf32> -> !square
    %all = scf.for %at = %c0 to %n step %step iter_args(%sums = %zeros) -> !factor {
      %left = tile.load %a[%c0, %at] : memref<?x?xf32> -> !factor
      // HOPPER: :[[# @LINE + 2]]:{{.*}} remark: products: dot by wgmma.k8.tf32, on 4 x 1 subgroups
      // AMPERE: :[[# @LINE + 1]]:{{.*}} remark: products: dot by mma.m16n8k8.tf32, on
      %more = tile.dot %left, %right, %sums {tile.tf32} : !factor, !square -> !factor
      scf.yield %more : !factor
    }
    // CHECK: :[[# @LINE + 1]]:{{.*}} dot by multiply-adds (sm_{{.0}} has no matrix instruction for its types and shape)
    %exact = tile.dot %all, %right, %zeros : !factor, !square -> !factor
    tile.store %exact, %c[%c0, %c0] : !factor, memref<64x32xf32>
  }
  return
}

// Elements of 32 bits must be contiguous along the sum, which the right factor's are not.
//  CHECK-DAG: :15:{{.*}} factor stored to shared memory from registers
// HOPPER-DAG: :17:{{.*}} factor copied to shared memory by the tensor unit, in 4 slots
// AMPERE-DAG: :17:{{.*}} factor copied to shared memory by asynchronous copies, in 4 slots
