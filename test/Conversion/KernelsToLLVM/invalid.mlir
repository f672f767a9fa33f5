// RUN: tile-opt %s --convert-tile-kernels-to-nvvm --split-input-file --verify-diagnostics

gpu.module @tile__kernels {
  // expected-error @below {{expected a kernel with a known block size}}
  gpu.func @unknown_threads() kernel {
    gpu.return
  }
}

// -----

gpu.module @tile__kernels {
  // expected-error @below {{expected scalars and flat buffers, but got 'memref<4x4xf32>'}}
  gpu.func @not_flat(%x: memref<4x4xf32>) kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    gpu.return
  }
}

// -----

gpu.module @tile__kernels {
  // expected-error @below {{'a.b' cannot name a PTX kernel}}
  gpu.func @a.b() kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    gpu.return
  }
}

// -----

gpu.module @tile__kernels {
  // expected-error @below {{the values that this launch uses take 8192 bytes; the limit is 4096}}
  gpu.func @parameters(%flag: i1, %x: vector<512xi64>) kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    gpu.return
  }
}
