// RUN: tile-opt %s --split-input-file --verify-diagnostics

func.func private @remap_c1(%t: tensor<8xi32>) {
  // expected-error @below {{expects a result of the element type 'i32', got 'f32'}}
  %0 = tile.remap %t[] by affine_map<() -> (0)> : tensor<8xi32> -> f32
  return
}

// -----

func.func private @remap_c2(%t: tensor<8xi32>) {
  // expected-error @below {{expects a map from 1 dimensions and 0 symbols to 1 coordinates}}
  %0 = tile.remap %t[] by affine_map<(i)[j] -> (j)> : tensor<8xi32> -> tensor<8xi32>
  return
}

// -----

func.func private @remap_c3(%t: tensor<8xi32>) {
  // expected-error @below {{expects only sums, constant factors}}
  %0 = tile.remap %t[] by affine_map<(i) -> (i ceildiv 2)> : tensor<8xi32> -> tensor<8xi32>
  return
}

// -----

func.func private @shared_remap_c4(%m: memref<8xi32>) {
  // expected-error @below {{expects a buffer from tile.shared_alloc}}
  %0 = tile.shared_remap %m[] by affine_map<() -> (0)> : memref<8xi32> -> i32
  return
}
