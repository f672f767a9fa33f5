// RUN: tile-opt %s --split-input-file --verify-diagnostics

func.func @launch_c1_no_extent() {
  // expected-error @below {{expects 1 to 3 extents, got 0}}
  tile.launch () in () {}
  return
}

// -----

func.func @launch_c1_four_extents(%n: index) {
  // expected-error @below {{expects 1 to 3 extents, got 4}}
  tile.launch (%i, %j, %k, %l) in (%n, %n, %n, %n) {}
  return
}

// -----

func.func @launch_c1_missing_id(%n: index) {
  // expected-error @below {{expects one id for each of its 2 extents, got 1}}
  tile.launch (%i) in (%n, %n) {}
  return
}

// -----

func.func @launch_c1_id_type(%n: index) {
  // expected-error @below {{expects ids of type index, got 'i32'}}
  "tile.launch"(%n) ({ ^body(%i: i32): }) : (index) -> ()
  return
}

// -----

func.func @launch_c2(%n: index) {
  // expected-error @below {{expects a positive number of threads, got 0}}
  tile.launch (%i) in (%n) threads(0) {}
  return
}

// -----

func.func @launch_c3(%n: index) {
  tile.launch (%i) in (%n) {
    // expected-error @below {{cannot be inside another launch}}
    tile.launch (%j) in (%n) {}
  }
  return
}

// -----

func.func @launch_c4(%n: index) {
  // expected-note @below {{defined here}}
  %t = tile.iota : tensor<4xi32>
  // expected-error @below {{can capture only scalars, memrefs and constants, got 'tensor<4xi32>'}}
  tile.launch (%i) in (%n) {
    %u = arith.addi %t, %t : tensor<4xi32>
  }
  return
}

// -----

func.func @aligned_c1(%m: memref<?xf32>) {
  // expected-error @below {{expects a power of two, got 12}}
  %0 = tile.aligned %m, 12 : memref<?xf32>
  return
}

// -----

func.func @aligned_c1_zero(%m: memref<?xf32>) {
  // expected-error @below {{expects a power of two, got 0}}
  %0 = tile.aligned %m, 0 : memref<?xf32>
  return
}

// -----

func.func @disjoint_c1_rank(%a: memref<?xf32>, %b: memref<f32>) {
  // expected-error @below {{with or_same expects one rank and element type, got 'memref<?xf32>' and 'memref<f32>'}}
  %0 = tile.disjoint %a, %b or_same : memref<?xf32>, memref<f32>
  return
}

// -----

func.func @disjoint_c1_element(%a: memref<f32>, %b: memref<i32>) {
  // expected-error @below {{with or_same expects one rank and element type}}
  %0 = tile.disjoint %a, %b or_same : memref<f32>, memref<i32>
  return
}

// -----

func.func @launch_c5(%n: index) {
  // expected-error @+1 {{occupancy must be max, relaxed, auto or a positive number, got 'most'}}
  tile.launch (%i) in (%n) occupancy(most) {}
  return
}
