// RUN: tile-opt %s --convert-tile-to-gpu=upstream-only=false \
// RUN:   | FileCheck %s --implicit-check-not=gpu.barrier --implicit-check-not='workgroup('

// CHECK-LABEL: gpu.func @one_subgroup(
// CHECK: gpu.subgroup_reduce maxsi {{.*}} cluster(size = 32)
func.func @one_subgroup(%from: memref<?xi32>, %n: index) {
  %to = memref.alloc() : memref<i32>
  tile.launch (%i) in (%n) threads(32) {
    %t = tile.load %from[%i] : memref<?xi32> -> tensor<128xi32>
    %most = tile.reduce maxsi %t axis 0 : tensor<128xi32> -> i32
    tile.store %most, %to[] : i32, memref<i32>
  }
  return
}

// One barrier serves the reduction and the update in place. Hidden slots give the identity.
// CHECK-LABEL: gpu.func @four_subgroups(
// CHECK-SAME: workgroup(%{{.+}} : memref<16xi8, #gpu.address_space<workgroup>>
// CHECK: %[[IDENTITY:.+]] = arith.constant -0.0{{.*}} : f32
// CHECK: arith.select %{{.+}}, %{{.+}}, %[[IDENTITY]]
// CHECK: gpu.subgroup_reduce add
// CHECK: store {{.*}} #gpu.address_space<workgroup>
// CHECK: gpu.barrier
// CHECK: load {{.*}} #gpu.address_space<workgroup>
func.func @four_subgroups(%m: memref<?xf32>, %n: index) {
  tile.launch (%i) in (%n) threads(128) {
    %t = tile.load %m[%i] : memref<?xf32> -> tensor<125xf32>
    %sum = tile.reduce add %t axis 0 : tensor<125xf32> -> f32
    tile.store %sum, %m[%i] : f32, memref<?xf32>
  }
  return
}

!tile = tensor<4x8xf32, #tile.layout<registers = [], lanes = [8:1*1, 4:0*1], subgroups = []>>

// CHECK-LABEL: gpu.func @some_lanes(
// CHECK: gpu.subgroup_reduce add {{.*}} cluster(size = 4, stride = 8)
func.func @some_lanes(%from: memref<?x?xf32>, %n: index) {
  %to = memref.alloc() : memref<8xf32>
  tile.launch (%i) in (%n) threads(32) {
    %t = tile.load %from[%i, %i] : memref<?x?xf32> -> !tile
    %sums = tile.reduce add %t axis 0 : !tile -> tensor<8xf32>
    tile.store %sums, %to[%i] : tensor<8xf32>, memref<8xf32>
  }
  return
}

// Five steps, of two words each.
// CHECK-LABEL: gpu.func @double_words(
// CHECK-COUNT-10: gpu.shuffle xor {{.*}} : i32
// CHECK-NOT: gpu.shuffle
func.func @double_words(%from: memref<?xf64>, %n: index) {
  %to = memref.alloc() : memref<f64>
  tile.launch (%i) in (%n) threads(32) {
    %t = tile.load %from[%i] : memref<?xf64> -> tensor<32xf64>
    %sum = tile.reduce add %t axis 0 : tensor<32xf64> -> f64
    tile.store %sum, %to[] : f64, memref<f64>
  }
  return
}
