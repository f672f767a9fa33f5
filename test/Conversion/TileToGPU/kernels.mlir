// RUN: tile-opt %s --convert-tile-to-gpu | FileCheck %s --check-prefix=HOST
// RUN: tile-opt %s --convert-tile-to-gpu | FileCheck %s

// HOST-LABEL: func.func @names(
// HOST: gpu.launch_func @tile__kernels::@names blocks in (%c1, %c1, %c1) threads in (%c64, %c1, %c1)
// HOST: gpu.launch_func @tile__kernels::@names__1 blocks in (%c1, %c1, %c1) threads in (%c32, %c1, %c1)
// CHECK-LABEL: gpu.func @names(
// CHECK-SAME: known_block_size = array<i32: 64, 1, 1>
// CHECK-LABEL: gpu.func @names__1(
// CHECK-SAME: known_block_size = array<i32: 32, 1, 1>
func.func @names(%m: memref<f32>, %x: f32) {
  %c1 = arith.constant 1 : index
  tile.launch (%i) in (%c1) threads(33) { tile.store %x, %m[] : f32, memref<f32> }
  tile.launch (%i) in (%c1) threads(1) { tile.store %x, %m[] : f32, memref<f32> }
  return
}

// Constants, static sizes, unused arguments and sizes that no check needs are not passed.
// CHECK-LABEL: gpu.func @only_used_scalars(
// CHECK-SAME: {{^}}%arg0: f32, %arg1: memref<?xf32, strided<[1], offset: ?>>) kernel
func.func @only_used_scalars(%m: memref<?x8xf32>, %unused: i64, %x: f32, %other: memref<?xi8>) {
  %c1 = arith.constant 1 : index
  %two = arith.constant 2.0 : f32
  tile.launch (%i) in (%c1) {
    %y = arith.addf %x, %two : f32
    tile.store %y, %m[%i, %c1] {in_bounds = array<i1: true, true>} : f32, memref<?x8xf32>
  }
  return
}

// Only a buffer that no store can reach is marked, and a written one never is.
// CHECK-LABEL: gpu.func @aliasing(
// CHECK-NOT: llvm.noalias
// CHECK-LABEL: gpu.func @aliasing__1(
// CHECK-SAME: %[[FROM:[a-z0-9_]+]]: memref<?xf32, strided<[1], offset: ?>> {llvm.noalias, llvm.readonly}
// CHECK-NOT: llvm.noalias
// CHECK: memref.load %[[FROM]]
func.func @aliasing(%from: memref<f32>, %to: memref<f32>) {
  %c1 = arith.constant 1 : index
  tile.launch (%i) in (%c1) {
    %x = tile.load %from[] : memref<f32> -> f32
    tile.store %x, %to[] : f32, memref<f32>
  }
  %apart = tile.disjoint %from, %to : memref<f32>, memref<f32>
  cf.assert %apart, "overlap"
  tile.launch (%i) in (%c1) {
    %x = tile.load %from[] : memref<f32> -> f32
    tile.store %x, %to[] : f32, memref<f32>
  }
  return
}

// HOST-LABEL: func.func @host_buffer(
// HOST: %[[BUFFER:.+]] = gpu.alloc (%arg0)
// HOST: gpu.launch_func
// HOST: gpu.dealloc %[[BUFFER]]
func.func @host_buffer(%n: index) {
  %m = memref.alloc(%n) : memref<?xindex>
  tile.launch (%i) in (%n) { tile.store %i, %m[%i] : index, memref<?xindex> }
  memref.dealloc %m : memref<?xindex>
  return
}
