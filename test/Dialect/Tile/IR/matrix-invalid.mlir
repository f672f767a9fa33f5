// RUN: tile-opt %s --split-input-file --verify-diagnostics

func.func private @panel_store_c1(%t: tensor<16x48xf16>, %i: index) {
  %s = tile.shared_alloc : memref<1x1x16x48xf16>
  // expected-error @below {{expects a panel buffer of 'f16' from tile.shared_alloc}}
  tile.panel_store %t[%i, %i], %s : tensor<16x48xf16>, memref<1x1x16x48xf16>
  return
}

// -----

func.func private @panel_store_c2(%t: tensor<16x16xf16>, %i: index) {
  %s = tile.shared_alloc : memref<1x1x16x16xf16>
  // expected-error @below {{expects 2 indices, got 1}}
  tile.panel_store %t[%i], %s : tensor<16x16xf16>, memref<1x1x16x16xf16>
  return
}

// -----

!panels = memref<1x1x16x16xf16>
func.func private @mma_c1(%c: tensor<16x16xf32>, %i: index) {
  %s = tile.shared_alloc : !panels
  // expected-error @below {{expects a tile of rank 2}}
  %d = tile.mma "" %s, %s[%i], %c subgroups [1, 1] : !panels, !panels -> tensor<16x16xf32>
  return
}

// -----

!panels = memref<1x1x16x16xf16>
func.func private @mma_c2(%c: tensor<16x16xf32>, %i: index) {
  %s = tile.shared_alloc : !panels
  // expected-error @below {{expects two positive numbers of subgroups, got [1, 0]}}
  %d = tile.mma "" %s[%i], %s[%i], %c subgroups [1, 0] : !panels, !panels -> tensor<16x16xf32>
  return
}

// -----

!panels = memref<1x1x16x16xf16>
func.func private @mma_c3(%c: tensor<16x16xf32>, %i: index) {
  %s = tile.shared_alloc : !panels
  %last = scf.for %at = %i to %i step %i iter_args(%sums = %c) -> tensor<16x16xf32> {
    // expected-error @below {{can overlap only if its loop carries the result straight back}}
    %d = tile.mma "" %s[%i], %s[%i], %sums subgroups [1, 1] {overlaps} : !panels, !panels -> tensor<16x16xf32>
    %e = arith.negf %d : tensor<16x16xf32>
    scf.yield %e : tensor<16x16xf32>
  }
  return
}

// -----

func.func private @copy_c1(%m: memref<?x?xf32>, %i: index) {
  %s = tile.shared_alloc : memref<1x1x16x16xf16>
  // expected-error @below {{expects a panel buffer of 'f32'}}
  tile.copy %m[%i, %i], %s[%i] : memref<?x?xf32>, memref<1x1x16x16xf16>
  return
}

// -----

func.func private @copy_c2(%m: memref<?xf16>, %i: index) {
  %s = tile.shared_alloc : memref<1x1x16x16xf16>
  // expected-error @below {{expects a memref of rank 2 or more}}
  tile.copy %m[%i], %s[%i] : memref<?xf16>, memref<1x1x16x16xf16>
  return
}

// -----

func.func private @copy_c3(%m: memref<?x?xf16>, %i: index) {
  %s = tile.shared_alloc : memref<1x1x16x16xf16>
  %r = tile.shared_alloc : memref<2x1xi64>
  // expected-error @below {{expects a ring in a tile.producer, and only there}}
  tile.copy %m[%i, %i], %s[%i] ring %r : memref<?x?xf16>, memref<1x1x16x16xf16>, memref<2x1xi64>
  return
}

// -----

func.func @producer_c1(%n: index) {
  tile.launch (%i) in (%n) {
    %r = tile.shared_alloc : memref<2x1xi64>
    tile.barrier
    // expected-error @below {{must start a launch, after its shared buffers}}
    tile.producer %r : memref<2x1xi64> {
      %slot = tile.ring_acquire %r bytes 0 : memref<2x1xi64>
    }
  }
  return
}

// -----

func.func @producer_c2(%n: index) {
  tile.launch (%i) in (%n) {
    %r = tile.shared_alloc : memref<4xi64>
    // expected-error @below {{expects rings of 2xSxi64 from tile.shared_alloc, got 'memref<4xi64>'}}
    tile.producer %r : memref<4xi64> {
      %slot = tile.ring_acquire %r bytes 0 : memref<4xi64>
    }
  }
  return
}

// -----

func.func @ring_acquire_c1() {
  %r = tile.shared_alloc : memref<2x1xi64>
  // expected-error @below {{expects a ring of a tile.producer}}
  %slot = tile.ring_acquire %r bytes 0 : memref<2x1xi64>
  return
}
