// RUN: tile-opt %s --convert-tile-to-gpu | FileCheck %s

!wide = tensor<128xf32, #tile.layout<registers = [4:0*1], lanes = [32:0*4], subgroups = []>>

// CHECK-LABEL: gpu.func @proven(
// CHECK-NOT: scf.if
// CHECK: vector.load {{.*}} {alignment = 16 : i64} : {{.*}}, vector<4xf32>
// CHECK-NOT: scf.if
// CHECK: vector.store {{.*}} {alignment = 16 : i64} : {{.*}}, vector<4xf32>
func.func @proven(%m: memref<128xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  tile.launch (%i) in (%c1) threads(32) {
    %t = tile.load %m[%c0] {in_bounds = array<i1: true>, width = 4} : memref<128xf32> -> !wide
    %u = arith.negf %t : !wide
    tile.store %u, %m[%c0] {in_bounds = array<i1: true>, width = 4} : !wide, memref<128xf32>
  }
  return
}

// CHECK-LABEL: gpu.func @checked(
// CHECK: %[[PAD:.+]] = arith.constant 7.0
// CHECK: scf.if
// CHECK: memref.load
// CHECK: else
// CHECK-NEXT: scf.yield %[[PAD]]
// CHECK: scf.if
// CHECK: memref.store
func.func @checked(%m: memref<?xf32>, %at: index) {
  %c1 = arith.constant 1 : index
  %pad = arith.constant 7.0 : f32
  tile.launch (%i) in (%c1) threads(32) {
    %t = tile.load %m[%at] pad %pad : memref<?xf32> -> tensor<32xf32>
    %u = arith.negf %t : tensor<32xf32>
    tile.store %u, %m[%at] : tensor<32xf32>, memref<?xf32>
  }
  return
}

// The end may cut a wide access, which then falls back to single elements. With a size that is a
// multiple of the width, it cannot.
// CHECK-LABEL: gpu.func @straddling(
// CHECK: scf.if
// CHECK: vector.store
// CHECK: else
// CHECK: scf.if
// CHECK: memref.store
// CHECK-LABEL: gpu.func @straddling__1(
// CHECK: scf.if
// CHECK: vector.store
// CHECK-NOT: memref.store
func.func @straddling(%ragged: memref<101xf32>, %even: memref<100xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %t = arith.constant dense<1.0> : !wide
  tile.launch (%i) in (%c1) threads(32) { tile.store %t, %ragged[%c0] {width = 4} : !wide, memref<101xf32> }
  tile.launch (%i) in (%c1) threads(32) { tile.store %t, %even[%c0] {width = 4} : !wide, memref<100xf32> }
  return
}

// The tile is in bounds, but the slots beyond it must touch nothing.
// CHECK-LABEL: gpu.func @hidden_slots(
// CHECK: %[[VISIBLE:.+]] = arith.cmpi slt, %{{.+}}, %c29
// CHECK: scf.if %[[VISIBLE]]
// CHECK: memref.store
func.func @hidden_slots(%m: memref<64xf32>) {
  %c1 = arith.constant 1 : index
  %t = arith.constant dense<1.0> : tensor<29xf32>
  tile.launch (%i) in (%c1) threads(32) {
    tile.store %t, %m[%c1] {in_bounds = array<i1: true>} : tensor<29xf32>, memref<64xf32>
  }
  return
}

// CHECK-LABEL: gpu.func @scalar_is_stored_once(
// CHECK: gpu.thread_id x
// CHECK: %[[FIRST:.+]] = arith.cmpi eq, %{{.+}}, %c0
// CHECK: scf.if %[[FIRST]]
// CHECK-NEXT: memref.store
func.func @scalar_is_stored_once(%m: memref<f32>, %x: f32) {
  %c1 = arith.constant 1 : index
  tile.launch (%i) in (%c1) threads(32) { tile.store %x, %m[] : f32, memref<f32> }
  return
}
