// RUN: tile-opt %s --split-input-file --verify-diagnostics

func.func @reduce_by_c1(%t: tensor<4xf32>, %u: tensor<5xf32>) {
  // expected-error @below {{expects one or more sources of one shape, got ('tensor<4xf32>', 'tensor<5xf32>')}}
  %0:2 = tile.reduce_by %t, %u axis 0 : tensor<4xf32>, tensor<5xf32> -> f32, f32 {
  ^bb0(%a: f32, %b: f32):
    tile.yield %a : f32
  }
  return
}

// -----

func.func @reduce_by_c2(%t: tensor<4xf32>) {
  // expected-error @below {{expects an axis from 0 to 0, got 1}}
  %0 = tile.reduce_by %t axis 1 : tensor<4xf32> -> f32 {
  ^bb0(%a: f32, %b: f32):
    tile.yield %a : f32
  }
  return
}

// -----

func.func @reduce_by_c3_count(%t: tensor<4xf32>) {
  // expected-error @below {{expects one result for each of its 1 sources, got 2}}
  %0:2 = tile.reduce_by %t axis 0 : tensor<4xf32> -> f32, f32 {
  ^bb0(%a: f32, %b: f32):
    tile.yield %a : f32
  }
  return
}

// -----

func.func @reduce_by_c3_type(%t: tensor<4xf32>) {
  // expected-error @below {{expects the result type 'f32', got 'f64'}}
  %0 = tile.reduce_by %t axis 0 : tensor<4xf32> -> f64 {
  ^bb0(%a: f32, %b: f32):
    tile.yield %a : f32
  }
  return
}

// -----

func.func @reduce_by_c4_arguments(%t: tensor<4xf32>) {
  // expected-error @below {{expects a combiner that takes ('f32', 'f32'), got ('f32')}}
  %0 = tile.reduce_by %t axis 0 : tensor<4xf32> -> f32 {
  ^bb0(%a: f32):
    tile.yield %a : f32
  }
  return
}

// -----

func.func @reduce_by_c5_effect(%t: tensor<4xf32>, %k: i1) {
  %0 = tile.reduce_by %t axis 0 : tensor<4xf32> -> f32 {
  ^bb0(%a: f32, %b: f32):
    scf.if %k {
      // expected-error @below {{cannot have side effects inside a combiner}}
      cf.assert %k, "no"
    }
    tile.yield %a : f32
  }
  return
}

// -----

func.func @scan_by_c1(%t: tensor<4xf32>, %u: tensor<5xf32>) {
  // expected-error @below {{expects one or more sources of one shape, got ('tensor<4xf32>', 'tensor<5xf32>')}}
  %0:2 = tile.scan_by %t, %u axis 0 : tensor<4xf32>, tensor<5xf32> {
  ^bb0(%a: f32, %b: f32):
    tile.yield %a : f32
  }
  return
}

// -----

func.func @scan_by_c2(%t: tensor<4xf32>) {
  // expected-error @below {{expects an axis from 0 to 0, got 1}}
  %0 = tile.scan_by %t axis 1 : tensor<4xf32> {
  ^bb0(%a: f32, %b: f32):
    tile.yield %a : f32
  }
  return
}

// -----

func.func @scan_by_c3(%t: tensor<4xf32>) {
  // expected-error @below {{expects results of the types ('tensor<4xf32>'), got ('tensor<5xf32>')}}
  %0 = "tile.scan_by"(%t) <{axis = 0}> ({
  ^bb0(%a: f32, %b: f32):
    tile.yield %a : f32
  }) : (tensor<4xf32>) -> tensor<5xf32>
  return
}

// -----

func.func @scan_by_c4_yield(%t: tensor<4xf32>) {
  %0 = tile.scan_by %t axis 0 : tensor<4xf32> {
  ^bb0(%a: f32, %b: f32):
    // expected-error @below {{expects values of the types ('f32'), got ('f32', 'f32')}}
    tile.yield %a, %b : f32, f32
  }
  return
}

// -----

func.func @scan_by_c5_tile(%t: tensor<4xf32>) {
  %0 = tile.scan_by %t axis 0 : tensor<4xf32> {
  ^bb0(%a: f32, %b: f32):
    // expected-error @below {{can work only on scalars inside a combiner}}
    %sum = tile.reduce add %t axis 0 : tensor<4xf32> -> f32
    tile.yield %a : f32
  }
  return
}

// -----

func.func @reduce_by_c4_empty(%t: tensor<4xf32>) {
  // expected-error @below {{expects a non-empty block}}
  %0 = tile.reduce_by %t axis 0 : tensor<4xf32> -> f32 {
  ^bb0(%a: f32, %b: f32):
  }
  return
}
