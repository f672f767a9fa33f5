// RUN: tile-opt %s --split-input-file --verify-diagnostics

func.func @iota_c1() {
  // expected-error @below {{expects a result of rank 1, got 'tensor<2x2xi32>'}}
  %0 = tile.iota : tensor<2x2xi32>
  return
}

// -----

func.func @iota_c2() {
  // expected-error @below {{expects integer elements, got 'f32'}}
  %0 = tile.iota : tensor<4xf32>
  return
}

// -----

func.func @iota_empty() {
  // expected-error @below {{a static, non-empty tensor}}
  %0 = tile.iota : tensor<0xi32>
  return
}

// -----

func.func @broadcast_c1(%s: f32) {
  // expected-error @below {{expects the source's element type 'f32', got 'f16'}}
  %0 = tile.broadcast %s : f32 -> tensor<4xf16>
  return
}

// -----

func.func @broadcast_c2(%t: tensor<4x2xf32>) {
  // expected-error @below {{expects 2 entries in dims for 'tensor<4x2xf32>', got 0}}
  %0 = tile.broadcast %t : tensor<4x2xf32> -> tensor<4x2x8xf32>
  return
}

// -----

func.func @broadcast_c3_repeated(%t: tensor<4x4xf32>) {
  // expected-error @below {{expects dims to be different axes below 2, got [1, 1]}}
  %0 = tile.broadcast %t dims [1, 1] : tensor<4x4xf32> -> tensor<4x4xf32>
  return
}

// -----

func.func @broadcast_c3_too_large(%t: tensor<4xf32>) {
  // expected-error @below {{expects dims to be different axes below 2, got [2]}}
  %0 = tile.broadcast %t dims [2] : tensor<4xf32> -> tensor<4x4xf32>
  return
}

// -----

func.func @broadcast_c3_negative(%t: tensor<4xf32>) {
  // expected-error @below {{expects dims to be different axes below 2, got [-1]}}
  %0 = tile.broadcast %t dims [-1] : tensor<4xf32> -> tensor<4x4xf32>
  return
}

// -----

func.func @broadcast_c4(%t: tensor<4xf32>) {
  // expected-error @below {{cannot turn axis 0 of size 4 into axis 1 of size 8}}
  %0 = tile.broadcast %t dims [1] : tensor<4xf32> -> tensor<4x8xf32>
  return
}

// -----

func.func @convert_layout_c1_shape(%t: tensor<4xf32>) {
  // expected-error @below {{can change only the layout, got 'tensor<4xf32>' and 'tensor<2x2xf32>'}}
  %0 = tile.convert_layout %t : tensor<4xf32> -> tensor<2x2xf32>
  return
}

// -----

func.func @convert_layout_c1_element(%t: tensor<4xf32>) {
  // expected-error @below {{can change only the layout}}
  %0 = tile.convert_layout %t : tensor<4xf32> -> tensor<4xi32>
  return
}
