// RUN: tile-opt %s --convert-tile-to-gpu | FileCheck %s --implicit-check-not=tile.program_threads

// One thread keeps its own order, so it needs no barrier.
// CHECK-LABEL: gpu.func @scalars(
// CHECK-SAME: known_block_size = array<i32: 128, 1, 1>, tile.program_threads = 1 :
// CHECK-NOT: gpu.barrier
func.func @scalars(%m: memref<?xi32>, %n: index) {
  tile.launch (%i) in (%n) {
    %v = tile.load %m[%n] : memref<?xi32> -> i32
    tile.store %v, %m[%i] : i32, memref<?xi32>
  }
  return
}

// CHECK-LABEL: gpu.func @short_rows(
// CHECK-SAME: known_block_size = array<i32: 128, 1, 1>, tile.program_threads = 32 :
func.func @short_rows(%m: memref<?x64xi32>, %n: index) {
  %c0 = arith.constant 0 : index
  tile.launch (%i) in (%n) {
    %t = tile.iota : tensor<64xi32>
    tile.store %t, %m[%i, %c0] : tensor<64xi32>, memref<?x64xi32>
  }
  return
}

// CHECK-LABEL: gpu.func @threads_given(
// CHECK-SAME: known_block_size = array<i32: 32, 1, 1>
func.func @threads_given(%m: memref<?xindex>, %n: index) {
  tile.launch (%i) in (%n) threads(32) { tile.store %i, %m[%i] : index, memref<?xindex> }
  return
}

// CHECK-LABEL: gpu.func @barrier(
// CHECK-SAME: known_block_size = array<i32: 32, 1, 1>
// CHECK: gpu.barrier
func.func @barrier(%m: memref<?xi32>, %n: index) {
  tile.launch (%i) in (%n) {
    %t = tile.load %m[%n] : memref<?xi32> -> tensor<64xi32>
    tile.store %t, %m[%i] : tensor<64xi32>, memref<?xi32>
  }
  return
}
