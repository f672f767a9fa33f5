// RUN: tile-opt %s --tile-allocate-shared | FileCheck %s \
// RUN:   --implicit-check-not=tile.shared_alloc --implicit-check-not=tile.convert_layout

// CHECK-LABEL: func @reduce_in_subgroup(
// CHECK: tile.reduce add {{.*}} : tensor<128xf32
func.func @reduce_in_subgroup(%m: memref<?xf32>, %n: index) {
  tile.launch (%i) in (%n) threads(32) {
    %t = tile.load %m[%i] : memref<?xf32> -> tensor<128xf32>
    %sum = tile.reduce add %t axis 0 : tensor<128xf32> -> f32
    tile.store %sum, %m[%i] : f32, memref<?xf32>
  }
  return
}

// CHECK-LABEL: func @reduce_across_subgroups(
// CHECK: %[[PARTS:.+]] = tile.partial_reduce add {{.*}} -> tensor<4xf32
// CHECK: %[[BUFFER:.+]] = tile.shared_alloc : memref<4xf32
// CHECK: tile.shared_store %[[PARTS]], %[[BUFFER]]
// CHECK: %[[ALL:.+]] = tile.shared_load %[[BUFFER]]
// CHECK: tile.reduce add %[[ALL]]
func.func @reduce_across_subgroups(%m: memref<?xf32>, %n: index) {
  tile.launch (%i) in (%n) threads(128) {
    %t = tile.load %m[%i] : memref<?xf32> -> tensor<128xf32>
    %sum = tile.reduce add %t axis 0 : tensor<128xf32> -> f32
    tile.store %sum, %m[%i] : f32, memref<?xf32>
  }
  return
}

// The second buffer would need a barrier to reuse the first's memory. The third does not.
// CHECK-LABEL: func @reuse_without_barriers(
// CHECK: tile.shared_alloc : memref<4xf32
// CHECK: tile.shared_alloc {offset = 16 : i64} : memref<4xf32
// CHECK: tile.shared_alloc : memref<4xf32
func.func @reuse_without_barriers(%m: memref<?xf32>, %n: index) {
  tile.launch (%i) in (%n) threads(128) {
    %t = tile.load %m[%i] : memref<?xf32> -> tensor<128xf32>
    %a = tile.reduce add %t axis 0 : tensor<128xf32> -> f32
    %u = tile.load %m[%i] pad %a : memref<?xf32> -> tensor<128xf32>
    %b = tile.reduce mul %u axis 0 : tensor<128xf32> -> f32
    %v = tile.load %m[%i] pad %b : memref<?xf32> -> tensor<128xf32>
    %c = tile.reduce maxnumf %v axis 0 : tensor<128xf32> -> f32
    tile.store %c, %m[%i] : f32, memref<?xf32>
  }
  return
}

// CHECK-LABEL: func @independent_sums_share_a_barrier(
// CHECK: tile.shared_alloc
// CHECK-NEXT: tile.shared_store
// CHECK: tile.shared_alloc
// CHECK-NEXT: tile.shared_store
// CHECK-COUNT-2: tile.shared_load
func.func @independent_sums_share_a_barrier(%m: memref<?xf32>, %n: index) {
  tile.launch (%i) in (%n) threads(128) {
    %t = tile.load %m[%i] : memref<?xf32> -> tensor<128xf32>
    %a = tile.reduce add %t axis 0 : tensor<128xf32> -> f32
    %b = tile.reduce mul %t axis 0 : tensor<128xf32> -> f32
    %result = arith.divf %a, %b : f32
    tile.store %result, %m[%i] : f32, memref<?xf32>
  }
  return
}

!rows = tensor<32x32xf32, #tile.layout<registers = [32:0*1], lanes = [32:1*1], subgroups = []>>
!columns = tensor<32x32xf32, #tile.layout<registers = [32:1*1], lanes = [32:0*1], subgroups = []>>

// A plain buffer would put a whole column in one bank.
// CHECK-LABEL: func @conversion(
// CHECK: %[[BUFFER:.+]] = tile.shared_alloc {{.*(swizzle|strided<\[(1, )?3[3-9])}}
// CHECK: tile.shared_store %{{.+}}, %[[BUFFER]]
// CHECK: %[[MOVED:.+]] = tile.shared_load %[[BUFFER]]
// CHECK: tile.store %[[MOVED]]
func.func @conversion(%m: memref<?x?xf32>, %n: index) {
  tile.launch (%i) in (%n) threads(32) {
    %t = tile.load %m[%i, %i] : memref<?x?xf32> -> !rows
    %u = tile.convert_layout %t : !rows -> !columns
    tile.store %u, %m[%i, %i] : !columns, memref<?x?xf32>
  }
  return
}

// Two buffers of 128 KiB do not fit, so they share memory at the price of a barrier.
// CHECK-LABEL: func @reuse_when_short(
// CHECK-COUNT-2: tile.shared_alloc : memref<32768xf32
func.func @reuse_when_short(%m: memref<?xf32>, %n: index) {
  tile.launch (%i) in (%n) {
    %t = tile.load %m[%i] : memref<?xf32> -> tensor<32768xf32>
    %first = tile.shared_alloc : memref<32768xf32>
    tile.shared_store %t, %first : tensor<32768xf32>, memref<32768xf32>
    %u = tile.shared_load %first : memref<32768xf32> -> tensor<32768xf32>
    %second = tile.shared_alloc : memref<32768xf32>
    tile.shared_store %u, %second : tensor<32768xf32>, memref<32768xf32>
    %v = tile.shared_load %second : memref<32768xf32> -> tensor<32768xf32>
    tile.store %v, %m[%i] : tensor<32768xf32>, memref<?xf32>
  }
  return
}

// CHECK-LABEL: func @exclusive_branches(
// CHECK-COUNT-2: tile.shared_alloc : memref<4xf32
func.func @exclusive_branches(%m: memref<?xf32>, %adds: i1, %n: index) {
  tile.launch (%i) in (%n) threads(128) {
    %t = tile.load %m[%i] : memref<?xf32> -> tensor<128xf32>
    %result = scf.if %adds -> f32 {
      %sum = tile.reduce add %t axis 0 : tensor<128xf32> -> f32
      scf.yield %sum : f32
    } else {
      %product = tile.reduce mul %t axis 0 : tensor<128xf32> -> f32
      scf.yield %product : f32
    }
    tile.store %result, %m[%i] : f32, memref<?xf32>
  }
  return
}
