// RUN: tile-opt %s --tile-coalesce --split-input-file --verify-diagnostics

func.func @too_many_threads(%m: memref<index>, %n: index) {
  // expected-error @below {{the launch asks for 1025 threads, but sm_90 has at most 1024}}
  tile.launch (%i) in (%n) threads(1025) { tile.store %i, %m[] : index, memref<index> }
  return
}

// -----

!tile = tensor<32xi32, #tile.layout<registers = [], lanes = [32:0*1], subgroups = []>>
func.func @layout_for_other_threads(%m: memref<?xi32>, %n: index) {
  tile.launch (%i) in (%n) threads(64) {
    // expected-error @below {{the launch has 2 subgroups of 32 lanes, but this layout is for 1 of 32}}
    %t = tile.iota : !tile
    tile.store %t, %m[%i] : !tile, memref<?xi32>
  }
  return
}

// -----

!tile = tensor<32xi32, #tile.layout<registers = [2:0*0], lanes = [32:0*1], subgroups = []>>
func.func @replicated_registers(%m: memref<?xi32>, %n: index) {
  tile.launch (%i) in (%n) threads(32) {
    // expected-error @below {{a layout that replicates within a thread is not supported}}
    %t = tile.iota : !tile
    tile.store %t, %m[%i] : !tile, memref<?xi32>
  }
  return
}
