// RUN: tile-opt %s --split-input-file --verify-diagnostics

func.func @dot_c1(%a: tensor<2x3xf32>, %b: tensor<3xf32>, %c: tensor<2xf32>) {
  // expected-error @below {{expects three tiles of one rank, 2 or more, got ranks 2, 1 and 1}}
  %0 = tile.dot %a, %b, %c : tensor<2x3xf32>, tensor<3xf32> -> tensor<2xf32>
  return
}

// -----

func.func @dot_c2_depth(%a: tensor<2x3xf32>, %b: tensor<4x5xf32>, %c: tensor<2x5xf32>) {
  // expected-error @below {{expects shapes BxMxK and BxKxN, got 'tensor<2x3xf32>' and 'tensor<4x5xf32>'}}
  %0 = tile.dot %a, %b, %c : tensor<2x3xf32>, tensor<4x5xf32> -> tensor<2x5xf32>
  return
}

// -----

func.func @dot_c2_batch(%a: tensor<1x2x3xf32>, %b: tensor<7x3x5xf32>, %c: tensor<7x2x5xf32>) {
  // expected-error @below {{expects shapes BxMxK and BxKxN}}
  %0 = tile.dot %a, %b, %c : tensor<1x2x3xf32>, tensor<7x3x5xf32> -> tensor<7x2x5xf32>
  return
}

// -----

func.func @dot_c2_result(%a: tensor<2x3xf32>, %b: tensor<3x5xf32>, %c: tensor<5x2xf32>) {
  // expected-error @below {{expects the result type 'tensor<2x5xf32>', got 'tensor<5x2xf32>'}}
  %0 = tile.dot %a, %b, %c : tensor<2x3xf32>, tensor<3x5xf32> -> tensor<5x2xf32>
  return
}

// -----

func.func @dot_c3(%a: tensor<2x2xf32>, %b: tensor<2x2xi8>, %c: tensor<2x2xf32>) {
  // expected-error @below {{expects all floats or all integers, got 'f32', 'i8' and 'f32'}}
  %0 = tile.dot %a, %b, %c : tensor<2x2xf32>, tensor<2x2xi8> -> tensor<2x2xf32>
  return
}

// -----

func.func @dot_c4(%a: tensor<2x2xf32>, %b: tensor<2x2xf32>, %c: tensor<2x2xf32>) {
  // expected-error @below {{cannot take floats as unsigned}}
  %0 = tile.dot unsigned %a, %b, %c : tensor<2x2xf32>, tensor<2x2xf32> -> tensor<2x2xf32>
  return
}
