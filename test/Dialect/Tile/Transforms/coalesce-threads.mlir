// RUN: tile-opt %s --tile-coalesce | FileCheck %s

!small = tensor<16x16xf16>

// CHECK-LABEL: @dot_alone
//       CHECK: threads(32)
func.func @dot_alone(%m: memref<?x?xf16>, %n: index) {
  tile.launch (%i) in (%n) {
    %t = tile.load %m[%i, %i] : memref<?x?xf16> -> !small
    %d = tile.dot %t, %t, %t : !small, !small -> !small
    tile.store %d, %m[%i, %i] : !small, memref<?x?xf16>
  }
  return
}

// CHECK-LABEL: @beside_a_large_tile
//       CHECK: threads(256)
func.func @beside_a_large_tile(%m: memref<?x?xf16>, %n: index) {
  tile.launch (%i) in (%n) {
    %t = tile.load %m[%i, %i] : memref<?x?xf16> -> !small
    %d = tile.dot %t, %t, %t : !small, !small -> !small
    tile.store %d, %m[%i, %i] : !small, memref<?x?xf16>
    %row = tile.load %m[%i, %i] : memref<?x?xf16> -> tensor<4096xf16>
    tile.store %row, %m[%n, %i] : tensor<4096xf16>, memref<?x?xf16>
  }
  return
}
