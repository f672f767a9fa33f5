// RUN: tile-opt %s --convert-tile-to-gpu | FileCheck %s

// CHECK-LABEL: func.func @fits(
// CHECK-NOT: scf.
// CHECK: gpu.launch_func {{.*}} blocks in (%c2147483647, %c65535, %c1)
func.func @fits(%m: memref<?xindex>) {
  %x = arith.constant 2147483647 : index
  %y = arith.constant 65535 : index
  tile.launch (%i, %j) in (%x, %y) threads(32) {
    tile.store %j, %m[%i] : index, memref<?xindex>
  }
  return
}

// CHECK-LABEL: func.func @may_be_empty(
// CHECK: %[[N:.+]] = arith.index_cast %arg1
// CHECK: %[[SOME:.+]] = arith.cmpi {{(slt, %c0, %[0-9]+|sgt, %[0-9]+, %c0)}}
// CHECK: scf.if %[[SOME]]
// CHECK: gpu.launch_func {{.*}} blocks in (%[[N]], %c1, %c1)
func.func @may_be_empty(%m: memref<?xindex>, %count: i32) {
  %n = arith.index_cast %count : i32 to index
  tile.launch (%i) in (%n) threads(32) { tile.store %i, %m[%i] : index, memref<?xindex> }
  return
}

// CHECK-LABEL: func.func @split(
// CHECK: scf.for %[[FIRST:[a-z0-9_]+]] = %c0 to %c65536 step %c65535
// CHECK: %[[LEFT:.+]] = arith.subi %c65536, %[[FIRST]]
// CHECK: %[[PART:.+]] = arith.minsi %[[LEFT]], %c65535
// CHECK: gpu.launch_func {{.*}} blocks in (%c2, %[[PART]], %c1) {{.*}}%[[FIRST]] : index

// CHECK-LABEL: gpu.func @split(
// CHECK: %[[BLOCK:.+]] = gpu.block_id y
// CHECK: arith.addi %[[BLOCK]], %arg
func.func @split(%m: memref<?xindex>) {
  %x = arith.constant 2 : index
  %y = arith.constant 65536 : index
  tile.launch (%i, %j) in (%x, %y) threads(32) {
    tile.store %j, %m[%i] : index, memref<?xindex>
  }
  return
}
