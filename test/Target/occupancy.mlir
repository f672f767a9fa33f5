// RUN: tile-opt %s | tile-opt | FileCheck %s --check-prefix=SYNTAX
// RUN: tile-opt %s --tile-to-gpu='chip=gfx906 occupancy=auto versions=fast remarks' 2> %t | FileCheck %s
// RUN: grep 'aims at' %t | FileCheck %s --check-prefix=REMARK
// RUN: tile-compile %s --target=sm_90 --entry=exact | FileCheck %s --check-prefix=PTX

// RUN: not tile-opt %s --tile-to-gpu=occupancy=0 2>&1 | FileCheck %s --check-prefix=BAD -DGOAL=0
// RUN: sed 's/occupancy(5)/occupancy(most)/' %s | not tile-opt 2>&1 | FileCheck %s --check-prefix=BAD -DGOAL=most
// BAD: error: {{.*}}occupancy must be max, relaxed, auto or a positive number, got '[[GOAL]]'
// RUN: not tile-compile %s --target=gfx942 --pipeline-options=occupancy=9 2>&1 | FileCheck %s --check-prefix=HIGH
// HIGH: occupancy.mlir:{{.*}} error: the launch asks for occupancy 9, but gfx942 has at most 8

// SYNTAX: threads(64) occupancy(5) {
// PTX: .maxnreg 96
// CHECK: gpu.func @exact({{.*}} tile.occupancy_range = array<i32: 5, 5>
// REMARK: occupancy.mlir:[[@LINE+2]]:3: remark: 'exact' aims at occupancy 5, with 48 registers{{$}}
func.func @exact(%x: memref<64xf32>, %n: index) {
  tile.launch (%i) in (%n) threads(64) occupancy(5) {
    %t = tile.iota : tensor<64xi32>
    %f = arith.sitofp %t : tensor<64xi32> to tensor<64xf32>
    tile.store %f, %x[%i] : tensor<64xf32>, memref<64xf32>
  }
  return
}

// One program alone puts four waves on each SIMD.
// CHECK: gpu.func @raised({{.*}} tile.occupancy_range = array<i32: 4, 4>
func.func @raised(%x: memref<?xf32>, %v: f32, %n: index) {
  tile.launch (%i) in (%n) threads(1024) occupancy(1) {
    tile.store %v, %x[%i] : f32, memref<?xf32>
  }
  return
}

// REMARK: 'copy' aims at occupancy 4, with 64 registers; auto chose relaxed: the kernel is memory-bound
func.func @copy(%x: memref<?x16384xf32>, %y: memref<?x16384xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  tile.launch (%i) in (%n) threads(256) {
    %t = tile.load %x[%i, %c0] : memref<?x16384xf32> -> tensor<16384xf32>
    tile.store %t, %y[%i, %c0] : tensor<16384xf32>, memref<?x16384xf32>
  }
  return
}

// All of its loads are in flight at full occupancy.
// REMARK: 'short_copy' aims at occupancy 10, with 24 registers; auto chose relaxed
func.func @short_copy(%x: memref<?x1024xf32>, %y: memref<?x1024xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  tile.launch (%i) in (%n) threads(256) {
    %t = tile.load %x[%i, %c0] : memref<?x1024xf32> -> tensor<1024xf32>
    tile.store %t, %y[%i, %c0] : tensor<1024xf32>, memref<?x1024xf32>
  }
  return
}

// REMARK: 'compute' aims at occupancy 10, with 24 registers; auto chose max: the kernel is not memory-bound
func.func @compute(%x: memref<?x1024xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  tile.launch (%i) in (%n) threads(256) {
    %t = tile.load %x[%i, %c0] : memref<?x1024xf32> -> tensor<1024xf32>
    %u = math.erf %t : tensor<1024xf32>
    %v = math.tanh %u : tensor<1024xf32>
    tile.store %v, %x[%i, %c0] : tensor<1024xf32>, memref<?x1024xf32>
  }
  return
}

// REMARK: 'staged' aims at occupancy {{[1-4]}}, {{.*}} relaxed: the kernel is wave-limited by its {{[0-9]+}} bytes of shared memory
func.func @staged(%x: memref<64x64xf32>, %y: memref<64x64xf32, strided<[1, 64]>>, %n: index) {
  %c0 = arith.constant 0 : index
  tile.launch (%i) in (%n) threads(256) {
    %t = tile.load %x[%c0, %c0] : memref<64x64xf32> -> tensor<64x64xf32>
    tile.store %t, %y[%c0, %c0] : tensor<64x64xf32>, memref<64x64xf32, strided<[1, 64]>>
  }
  return
}

// REMARK: 'held' aims at {{.*}} relaxed: the kernel is wave-limited by its {{[0-9]+}} registers of tiles
func.func @held(%x: memref<?x16384xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  tile.launch (%i) in (%n) threads(256) {
    %t = tile.load %x[%i, %c0] : memref<?x16384xf32> -> tensor<16384xf32>
    %sum = tile.reduce add %t axis 0 : tensor<16384xf32> -> f32
    %sums = tile.broadcast %sum : f32 -> tensor<16384xf32>
    %u = arith.subf %t, %sums : tensor<16384xf32>
    tile.store %u, %x[%i, %c0] : tensor<16384xf32>, memref<?x16384xf32>
  }
  return
}
