// RUN: tile-opt %s --split-input-file --verify-diagnostics

func.func @reduce_c1(%t: tensor<4x8xf32>) {
  // expected-error @below {{expects an axis from 0 to 1, got 2}}
  %0 = tile.reduce add %t axis 2 : tensor<4x8xf32> -> tensor<4xf32>
  return
}

// -----

func.func @reduce_c1_negative(%t: tensor<4x8xf32>) {
  // expected-error @below {{expects an axis from 0 to 1, got -1}}
  %0 = tile.reduce add %t axis -1 : tensor<4x8xf32> -> tensor<4xf32>
  return
}

// -----

func.func @reduce_c2_floats(%t: tensor<4xf32>) {
  // expected-error @below {{cannot combine 'f32' by 'maxsi'}}
  %0 = tile.reduce maxsi %t axis 0 : tensor<4xf32> -> f32
  return
}

// -----

func.func @reduce_c2_integers(%t: tensor<4xi32>) {
  // expected-error @below {{cannot combine 'i32' by 'minnumf'}}
  %0 = tile.reduce minnumf %t axis 0 : tensor<4xi32> -> i32
  return
}

// -----

func.func @reduce_c3_shape(%t: tensor<4x8xf32>) {
  // expected-error @below {{expects the result type 'tensor<4xf32>', got 'tensor<8xf32>'}}
  %0 = tile.reduce add %t axis 1 : tensor<4x8xf32> -> tensor<8xf32>
  return
}

// -----

func.func @reduce_c3_element(%t: tensor<4xf16>) {
  // expected-error @below {{expects the result type 'f16', got 'f32'}}
  %0 = tile.reduce add %t axis 0 : tensor<4xf16> -> f32
  return
}

// -----

func.func @reduce_unknown_kind(%t: tensor<4xf32>) {
  // expected-error @below {{unknown kind 'max'; expected add, mul,}}
  %0 = tile.reduce max %t axis 0 : tensor<4xf32> -> f32
  return
}

// -----

func.func @partial_reduce_c1(%t: tensor<4xf32>) {
  // expected-error @below {{expects an axis from 0 to 0, got 1}}
  %0 = tile.partial_reduce add %t axis 1 : tensor<4xf32> -> tensor<1xf32>
  return
}

// -----

func.func @partial_reduce_c2(%t: tensor<4xf32>) {
  // expected-error @below {{cannot combine 'f32' by 'xor'}}
  %0 = tile.partial_reduce xor %t axis 0 : tensor<4xf32> -> tensor<1xf32>
  return
}

// -----

func.func @partial_reduce_c3_no_layout(%t: tensor<4xf32>) {
  // expected-error @below {{expects a source with a layout, got 'tensor<4xf32>'}}
  %0 = tile.partial_reduce add %t axis 0 : tensor<4xf32> -> tensor<1xf32>
  return
}

// -----

#all = #tile.layout<registers = [], lanes = [32:0*1], subgroups = [4:0*32]>
func.func @partial_reduce_c3_result(%t: tensor<128xf32, #all>) {
  // expected-error @below {{expects the result type 'tensor<4xf32, #tile.layout<}}
  %0 = tile.partial_reduce add %t axis 0 : tensor<128xf32, #all> -> tensor<4xf32>
  return
}

// -----

func.func @scan_c1(%t: tensor<4x8xf32>) {
  // expected-error @below {{expects an axis from 0 to 1, got 2}}
  %0 = tile.scan add %t axis 2 : tensor<4x8xf32>
  return
}

// -----

func.func @scan_c2(%t: tensor<4x8xf32>) {
  // expected-error @below {{cannot combine 'f32' by 'and'}}
  %0 = tile.scan and %t axis 0 : tensor<4x8xf32>
  return
}
