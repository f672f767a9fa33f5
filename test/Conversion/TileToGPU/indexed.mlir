// RUN: tile-opt %s --tile-to-gpu=versions=fast \
// RUN:   | FileCheck %s --implicit-check-not=gpu.barrier --implicit-check-not=llvm.fence

// CHECK-LABEL: gpu.func @contiguous(
// CHECK: vector.load {{.*}} {alignment = 16 : i64} {{.*}} vector<4xf32>
// CHECK: vector.store {{.*}} {alignment = 16 : i64, tile.unordered}
func.func @contiguous(%x: memref<?xf32>, %y: memref<?xf32>, %first: i32) {
  %c1 = arith.constant 1 : index
  tile.launch (%i) in (%c1) threads(32) {
    %steps = tile.iota : tensor<128xi32>
    %firsts = tile.broadcast %first : i32 -> tensor<128xi32>
    %at = arith.addi %steps, %firsts : tensor<128xi32>
    %t = tile.gather %x[%at] : memref<?xf32>[tensor<128xi32>] -> tensor<128xf32>
    tile.scatter %t, %y[%at] : tensor<128xf32>, memref<?xf32>[tensor<128xi32>]
  }
  return
}

// Adds whose results nobody sees commute. A release follows all the program's accesses.
// CHECK-LABEL: gpu.func @count_then_signal(
// CHECK-COUNT-2: memref.atomic_rmw addi
// CHECK: gpu.barrier
// CHECK-NEXT: llvm.fence syncscope("device") release
// CHECK: memref.atomic_rmw assign
func.func @count_then_signal(%counts: memref<?xi32>, %done: memref<i32>, %one: i32) {
  %c1 = arith.constant 1 : index
  tile.launch (%i) in (%c1) threads(64) {
    %n = tile.iota : tensor<64xi32>
    %twice = arith.addi %n, %n : tensor<64xi32>
    %0 = tile.atomic add %n, %counts[%n] : tensor<64xi32>, memref<?xi32>[tensor<64xi32>]
    %1 = tile.atomic add %n, %counts[%twice] : tensor<64xi32>, memref<?xi32>[tensor<64xi32>]
    %2 = tile.atomic exchange release %one, %done[] : i32, memref<i32>[]
  }
  return
}

// CHECK-LABEL: gpu.func @acquire(
// CHECK: memref.generic_atomic_rmw
// CHECK: llvm.fence syncscope("device") acquire
// CHECK: gpu.barrier
// CHECK: memref.store
func.func @acquire(%flag: memref<i32>, %y: memref<64xi32>, %one: i32) {
  %c1 = arith.constant 1 : index
  tile.launch (%i) in (%c1) threads(64) {
    %0 = tile.atomic_cas acquire %one, %one, %flag[] : i32, memref<i32>[]
    %n = tile.iota : tensor<64xi32>
    tile.store %n, %y[%i] : tensor<64xi32>, memref<64xi32>
  }
  return
}
