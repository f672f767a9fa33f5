// RUN: tile-opt %s --tile-insert-checks --split-input-file --verify-diagnostics

func.func @print_c1_open(%x: i32) {
  // expected-error @+1 {{has a stray brace in "x = {0}"}}
  tile.print "x = {0}", %x : i32
  return
}

// -----

func.func @print_c1_close(%x: i32) {
  // expected-error @+1 {{has a stray brace}}
  tile.print "{}} and more", %x : i32
  return
}

// -----

func.func @print_c2(%x: i32) {
  // expected-error @+1 {{expects one value for each of its 2 {}, got 1}}
  tile.print "{} {{}} {}", %x : i32
  return
}

// -----

func.func @print_of_memref(%m: memref<4xi32>) {
  // expected-error @+1 {{but got 'memref<4xi32>'}}
  tile.print "{}", %m : memref<4xi32>
  return
}

// -----

func.func @tile_on_host() {
  %t = arith.constant dense<1> : tensor<4xi32>
  // expected-error @+1 {{must be inside a tile.launch}}
  tile.print "{}", %t : tensor<4xi32>
  return
}

// -----

func.func @larger_than_the_log(%n: index) {
  tile.launch (%i) in (%n) {
    %t = tile.iota : tensor<131072xi64>
    // expected-error @+1 {{needs 262145 words of the log, which holds 262144}}
    tile.print "{}", %t : tensor<131072xi64>
  }
  return
}
