// RUN: tile-opt %s --split-input-file --verify-diagnostics

func.func @transpose_c1_repeat(%t: tensor<4x8xf32>) {
  // expected-error @below {{expects a permutation of the axes 0 to 1, got [1, 1]}}
  %0 = tile.transpose %t [1, 1] : tensor<4x8xf32> -> tensor<8x8xf32>
  return
}

// -----

func.func @transpose_c1_short(%t: tensor<4x8xf32>) {
  // expected-error @below {{expects a permutation of the axes 0 to 1, got [0]}}
  %0 = tile.transpose %t [0] : tensor<4x8xf32> -> tensor<4xf32>
  return
}

// -----

func.func @transpose_c2(%t: tensor<4x8xf32>) {
  // expected-error @below {{expects the result type 'tensor<8x4xf32>', got 'tensor<4x8xf32>'}}
  %0 = tile.transpose %t [1, 0] : tensor<4x8xf32> -> tensor<4x8xf32>
  return
}

// -----

func.func @reshape_c1(%t: tensor<4x8xf32>) {
  // expected-error @below {{expects the source's element type 'f32', got 'i32'}}
  %0 = tile.reshape %t : tensor<4x8xf32> -> tensor<32xi32>
  return
}

// -----

func.func @reshape_c2(%t: tensor<4x8xf32>) {
  // expected-error @below {{expects a result of 32 elements, got 33}}
  %0 = tile.reshape %t : tensor<4x8xf32> -> tensor<33xf32>
  return
}

// -----

func.func @slice_c1(%t: tensor<4x8xf32>, %i: index) {
  // expected-error @below {{expects 2 offsets for 'tensor<4x8xf32>', got 1}}
  %0 = tile.slice %t[%i] : tensor<4x8xf32> -> f32
  return
}

// -----

func.func @slice_c2(%t: tensor<4x8xf32>, %i: index) {
  // expected-error @below {{expects a part of element type 'f32', got 'f16'}}
  %0 = tile.slice %t[%i, %i] : tensor<4x8xf32> -> f16
  return
}

// -----

func.func @slice_c3(%t: tensor<4x8xf32>, %i: index) {
  // expected-error @below {{expects a part of rank at most 2}}
  %0 = tile.slice %t[%i, %i] : tensor<4x8xf32> -> tensor<1x1x1xf32>
  return
}

// -----

func.func @slice_c4_count(%t: tensor<4x8xf32>, %i: index) {
  // expected-error @below {{expects 1 strides from 1 to 16777216, got [1, 1]}}
  %0 = tile.slice %t[%i, %i] strides [1, 1] : tensor<4x8xf32> -> tensor<2xf32>
  return
}

// -----

func.func @slice_c4_zero(%t: tensor<4x8xf32>, %i: index) {
  // expected-error @below {{expects 1 strides from 1 to 16777216, got [0]}}
  %0 = tile.slice %t[%i, %i] strides [0] : tensor<4x8xf32> -> tensor<2xf32>
  return
}

// -----

func.func @update_c4(%t: tensor<4x8xf32>, %i: index) {
  // expected-error @below {{expects 2 strides from 1 to 16777216, got [1, 16777217]}}
  %0 = tile.update %t, %t[%i, %i] strides [1, 16777217] : tensor<4x8xf32>, tensor<4x8xf32>
  return
}

// -----

func.func @concatenate_c1() {
  // expected-error @below {{expects at least one source}}
  %0 = "tile.concatenate"() <{axis = 0}> : () -> tensor<4xf32>
  return
}

// -----

func.func @concatenate_c2(%t: tensor<4x8xf32>) {
  // expected-error @below {{expects an axis from 0 to 1, got 2}}
  %0 = tile.concatenate %t axis 2 : tensor<4x8xf32> -> tensor<4x8xf32>
  return
}

// -----

func.func @concatenate_c3_shape(%t: tensor<4x8xf32>) {
  // expected-error @below {{differ from 'tensor<4x9xf32>' only along axis 0, got 'tensor<4x8xf32>'}}
  %0 = tile.concatenate %t axis 0 : tensor<4x8xf32> -> tensor<4x9xf32>
  return
}

// -----

func.func @concatenate_c3_rank(%t: tensor<4xf32>) {
  // expected-error @below {{only along axis 1, got 'tensor<4xf32>'}}
  %0 = tile.concatenate %t axis 1 : tensor<4xf32> -> tensor<4x1xf32>
  return
}

// -----

func.func @concatenate_c4(%t: tensor<4x8xf32>) {
  // expected-error @below {{expects a result of size 8 along axis 0, got 'tensor<9x8xf32>'}}
  %0 = tile.concatenate %t, %t axis 0 : tensor<4x8xf32>, tensor<4x8xf32> -> tensor<9x8xf32>
  return
}
