// RUN: tile-opt %s --tile-insert-checks --split-input-file --verify-diagnostics

func.func @param_c1_empty() {
  // expected-error @+1 {{expects a name of ASCII letters, digits, '_', '.' and '-', got ""}}
  %p = tile.param "" default 1 : index
  return
}

// -----

func.func @param_c1_space() {
  // expected-error @+1 {{got "a b"}}
  %p = tile.param "a b" default 1 : index
  return
}

// -----

func.func @param_of_tile() {
  // expected-error @+1 {{must be i1, i8, i16, i32, i64, index, f16, bf16, f32 or f64}}
  %p = tile.param "p" default dense<1> : tensor<4xi32>
  return
}

// -----

func.func @param_of_text() {
  // expected-error @+1 {{expects a number as its default, got "many" : i32}}
  %p = tile.param "p" default "many" : i32
  return
}

// -----

func.func @param_c2() {
  // expected-note @+1 {{the other is here}}
  %p = tile.param "p" default 1 : index
  // expected-error @+1 {{"p" has the default 1 : i32 here, but 1 : index elsewhere}}
  %q = tile.param "p" default 1 : i32
  return
}
