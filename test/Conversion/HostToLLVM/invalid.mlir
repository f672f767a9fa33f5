// RUN: tile-opt %s --convert-tile-host-to-llvm --split-input-file --verify-diagnostics

// expected-error @+1 {{an entry must have a body and no results}}
func.func @result(%x: i32) -> i32 attributes {tile.entry} {
  return %x : i32
}

// -----

// expected-error @+1 {{argument 1 must be a scalar of at most 64 bits or a strided memref of them, but is 'i128'}}
func.func @wide(%x: i64, %y: i128) attributes {tile.entry} {
  return
}

// -----

// expected-error @+1 {{argument 0 must be a scalar}}
func.func @not_strided(%m: memref<4xf32, affine_map<(i) -> (i floordiv 2)>>) attributes {tile.entry} {
  return
}

// -----

// expected-error @+1 {{argument 0 must be a scalar}}
func.func @unranked(%m: memref<*xf32>) attributes {tile.entry} {
  return
}
