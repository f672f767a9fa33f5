// RUN: tile-opt %s --tile-to-gpu=versions=fast \
// RUN:   | FileCheck %s --implicit-check-not=gpu.shuffle --implicit-check-not=gpu.barrier

// Elements move by the cheapest of registers, shuffles and shared memory.

// CHECK-LABEL: gpu.func @odd_elements(
// CHECK: vector.load {{.*}} vector<4xf32>
// CHECK: vector.store {{.*}} vector<2xf32>
func.func @odd_elements(%x: memref<512xf32>, %y: memref<256xf32>) {
  %c1 = arith.constant 1 : index
  tile.launch (%i) in (%c1) threads(128) {
    %t = tile.load %x[%i] : memref<512xf32> -> tensor<512xf32>
    %odd = tile.slice %t[%c1] strides [2] : tensor<512xf32> -> tensor<256xf32>
    tile.store %odd, %y[%i] : tensor<256xf32>, memref<256xf32>
  }
  return
}

// CHECK-LABEL: gpu.func @reshape(
func.func @reshape(%x: memref<1024xf32>, %y: memref<16x64xf32>) {
  %c1 = arith.constant 1 : index
  tile.launch (%i) in (%c1) threads(128) {
    %t = tile.load %x[%i] : memref<1024xf32> -> tensor<1024xf32>
    %u = tile.reshape %t : tensor<1024xf32> -> tensor<16x64xf32>
    tile.store %u, %y[%i, %i] : tensor<16x64xf32>, memref<16x64xf32>
  }
  return
}

// CHECK-LABEL: gpu.func @within_a_subgroup(
// CHECK: gpu.shuffle idx
func.func @within_a_subgroup(%x: memref<128xf32>, %y: memref<f32>, %at: index) {
  %c1 = arith.constant 1 : index
  tile.launch (%i) in (%c1) threads(32) {
    %t = tile.load %x[%i] : memref<128xf32> -> tensor<128xf32>
    %one = tile.slice %t[%at] : tensor<128xf32> -> f32
    tile.store %one, %y[] : f32, memref<f32>
  }
  return
}

// Only one element of each subgroup passes through shared memory.
// CHECK-LABEL: gpu.func @across_subgroups(
// CHECK-SAME: memref<16xi8, #gpu.address_space<workgroup>>
// CHECK: gpu.shuffle idx
// CHECK: gpu.barrier
func.func @across_subgroups(%x: memref<1024xf32>, %y: memref<f32>, %at: index) {
  %c1 = arith.constant 1 : index
  tile.launch (%i) in (%c1) threads(128) {
    %t = tile.load %x[%i] : memref<1024xf32> -> tensor<1024xf32>
    %one = tile.slice %t[%at] : tensor<1024xf32> -> f32
    tile.store %one, %y[] : f32, memref<f32>
  }
  return
}

// Five steps, the total and the lane before; then the totals cross subgroups.
// CHECK-LABEL: gpu.func @scan(
// CHECK-COUNT-5: gpu.shuffle up
// CHECK: gpu.shuffle idx
// CHECK: gpu.shuffle up
// CHECK: gpu.barrier
func.func @scan(%x: memref<512xi32>, %y: memref<512xi32>) {
  %c1 = arith.constant 1 : index
  tile.launch (%i) in (%c1) threads(128) {
    %t = tile.load %x[%i] : memref<512xi32> -> tensor<512xi32>
    %sums = tile.scan add %t axis 0 : tensor<512xi32>
    tile.store %sums, %y[%i] : tensor<512xi32>, memref<512xi32>
  }
  return
}
