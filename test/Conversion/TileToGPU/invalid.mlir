// RUN: tile-opt %s --convert-tile-to-gpu --split-input-file --verify-diagnostics
// RUN: tile-opt %s --tile-to-gpu --split-input-file --verify-diagnostics
// RUN: not tile-opt %s --convert-tile-to-gpu=chip=sm_1 2>&1 | FileCheck %s
// CHECK: error: unknown target 'sm_1'; expected one of {{.*}}sm_90

func.func @too_many_threads(%m: memref<index>, %n: index) {
  // expected-error @below {{the launch asks for 2048 threads, but sm_90 has at most 1024}}
  tile.launch (%i) in (%n) threads(2048) { tile.store %i, %m[] : index, memref<index> }
  return
}

// -----

// The tile lives across a barrier, so each thread must keep its part.
func.func @too_much_private_memory(%m: memref<?xf32>, %n: index) {
  // expected-error-re @below {{each thread would keep {{[0-9]+}} bytes of tiles, but sm_90 allows 262144; use smaller tiles or more threads}}
  tile.launch (%i) in (%n) threads(32) {
    %t = tile.load %m[%i] : memref<?xf32> -> tensor<4194304xf32>
    tile.store %t, %m[%n] : tensor<4194304xf32>, memref<?xf32>
  }
  return
}

// -----

func.func @idle_launch_with_too_many_threads(%n: index) {
  // expected-error @below {{the launch asks for 2048 threads}}
  tile.launch (%i) in (%n) threads(2048) {}
  return
}

// -----

module @outer {
  module @inner {
    func.func @nested(%n: index) {
      // expected-error @below {{this launch is not part of an entry}}
      tile.launch (%i) in (%n) {}
      return
    }
  }
}
