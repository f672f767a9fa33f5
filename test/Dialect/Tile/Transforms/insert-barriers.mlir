// RUN: tile-opt %s --tile-insert-barriers | FileCheck %s --implicit-check-not=tile.barrier
// RUN: tile-opt %s --tile-insert-barriers --tile-insert-barriers \
// RUN:   | FileCheck %s --implicit-check-not=tile.barrier

!tile = tensor<64xf32, #tile.layout<registers = [], lanes = [32:0*1], subgroups = [2:0*32]>>
!swapped = tensor<64xf32, #tile.layout<registers = [], lanes = [32:0*2], subgroups = [2:0*1]>>
!replicated = tensor<32xf32, #tile.layout<registers = [], lanes = [32:0*1], subgroups = [2:0*0]>>

// CHECK-LABEL: func @same_thread_update(
func.func @same_thread_update(%m: memref<?xf32>, %n: index) {
  tile.launch (%i) in (%n) threads(64) {
    %t = tile.load %m[%i] : memref<?xf32> -> !tile
    tile.store %t, %m[%i] : !tile, memref<?xf32>
  }
  return
}

// CHECK-LABEL: func @apart(
func.func @apart(%m: memref<?xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c65 = arith.constant 65 : index
  tile.launch (%i) in (%n) threads(64) {
    %t = tile.load %m[%c0] : memref<?xf32> -> !tile
    tile.store %t, %m[%c65] : !tile, memref<?xf32>
  }
  return
}

// CHECK-LABEL: func @one_element_overlaps(
// CHECK: tile.barrier
// CHECK-NEXT: tile.store
func.func @one_element_overlaps(%m: memref<?xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c63 = arith.constant 63 : index
  tile.launch (%i) in (%n) threads(64) {
    %t = tile.load %m[%c0] : memref<?xf32> -> !tile
    tile.store %t, %m[%c63] : !tile, memref<?xf32>
  }
  return
}

// CHECK-LABEL: func @layouts_differ(
// CHECK: tile.barrier
// CHECK-NEXT: tile.store
func.func @layouts_differ(%m: memref<?xf32>, %n: index) {
  tile.launch (%i) in (%n) threads(64) {
    %t = tile.load %m[%i] : memref<?xf32> -> !tile
    %u = tile.convert_layout %t : !tile -> !swapped
    tile.store %u, %m[%i] : !swapped, memref<?xf32>
  }
  return
}

// Every thread that holds an element reads it, but only one writes it.
// CHECK-LABEL: func @replicated_update(
// CHECK: tile.barrier
// CHECK-NEXT: tile.store {{.*}} : tensor<32xf32
// CHECK: tile.barrier
// CHECK-NEXT: tile.store {{.*}} : f32
func.func @replicated_update(%m: memref<?xf32>, %n: index) {
  tile.launch (%i) in (%n) threads(64) {
    %t = tile.load %m[%i] : memref<?xf32> -> !replicated
    tile.store %t, %m[%i] : !replicated, memref<?xf32>
  }
  tile.launch (%i) in (%n) threads(64) {
    %x = tile.load %m[%i] : memref<?xf32> -> f32
    tile.store %x, %m[%i] : f32, memref<?xf32>
  }
  return
}

// CHECK-LABEL: func @arguments_may_alias(
// CHECK: tile.barrier
// CHECK-NEXT: tile.store
// CHECK: cf.assert
func.func @arguments_may_alias(%from: memref<?xf32>, %to: memref<?xf32>, %n: index) {
  tile.launch (%i) in (%n) threads(64) {
    %t = tile.load %from[%i] : memref<?xf32> -> !tile
    tile.store %t, %to[%i] : !tile, memref<?xf32>
  }
  %apart = tile.disjoint %from, %to or_same : memref<?xf32>, memref<?xf32>
  cf.assert %apart, "overlap"
  tile.launch (%i) in (%n) threads(64) {
    %t = tile.load %from[%i] : memref<?xf32> -> !tile
    tile.store %t, %to[%i] : !tile, memref<?xf32>
  }
  return
}

// A stride of zero would put all threads on one element.
// CHECK-LABEL: func @unknown_stride(
// CHECK: tile.barrier
// CHECK-NEXT: tile.store
func.func @unknown_stride(%m: memref<?xf32, strided<[?]>>, %n: index) {
  tile.launch (%i) in (%n) threads(64) {
    %t = tile.load %m[%i] : memref<?xf32, strided<[?]>> -> !tile
    tile.store %t, %m[%i] : !tile, memref<?xf32, strided<[?]>>
  }
  return
}

// Only the loop whose trips overlap needs one.
// CHECK-LABEL: func @round_a_loop(
// CHECK: scf.for {{.*}} step %c63
// CHECK-NEXT: tile.barrier
// CHECK: scf.for {{.*}} step %c64
func.func @round_a_loop(%m: memref<?xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c63 = arith.constant 63 : index
  %c64 = arith.constant 64 : index
  tile.launch (%i) in (%n) threads(64) {
    scf.for %at = %c0 to %n step %c63 {
      %t = tile.load %m[%at] : memref<?xf32> -> !tile
      tile.store %t, %m[%at] : !tile, memref<?xf32>
    }
  }
  tile.launch (%i) in (%n) threads(64) {
    scf.for %at = %c0 to %n step %c64 {
      %t = tile.load %m[%at] : memref<?xf32> -> !tile
      tile.store %t, %m[%at] : !tile, memref<?xf32>
    }
  }
  return
}

// A barrier that may not run protects nothing after it.
// CHECK-LABEL: func @skipped_barrier(
// CHECK: scf.if
// CHECK-NEXT: tile.barrier
// CHECK-NEXT: }
// CHECK-NEXT: tile.barrier
// CHECK-NEXT: tile.store
func.func @skipped_barrier(%m: memref<?xf32>, %sometimes: i1, %n: index) {
  tile.launch (%i) in (%n) threads(64) {
    %t = tile.load %m[%i] : memref<?xf32> -> !tile
    scf.if %sometimes { tile.barrier }
    tile.store %t, %m[%n] : !tile, memref<?xf32>
  }
  return
}

// The barriers for shared memory also order the accesses to global memory.
// CHECK-LABEL: func @shared_memory(
// CHECK: tile.barrier
// CHECK-NEXT: tile.shared_load
// CHECK-NEXT: tile.shared_store
// CHECK-NEXT: tile.barrier
// CHECK-NEXT: tile.shared_store
func.func @shared_memory(%m: memref<?xf32>, %n: index) {
  tile.launch (%i) in (%n) threads(64) {
    %first = tile.shared_alloc : memref<64xf32>
    %beside = tile.shared_alloc {offset = 512} : memref<64xf32>
    %overlapping = tile.shared_alloc {offset = 252} : memref<64xf32>
    %t = tile.load %m[%i] : memref<?xf32> -> !tile
    tile.shared_store %t, %first : !tile, memref<64xf32>
    %u = tile.shared_load %first : memref<64xf32> -> !swapped
    tile.shared_store %u, %beside : !swapped, memref<64xf32>
    tile.shared_store %u, %overlapping : !swapped, memref<64xf32>
    tile.store %u, %m[%n] : !swapped, memref<?xf32>
  }
  return
}
