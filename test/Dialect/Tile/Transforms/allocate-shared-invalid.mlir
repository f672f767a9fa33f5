// RUN: tile-opt %s --tile-allocate-shared=chip=sm_89 --verify-diagnostics
// RUN: tile-opt %s --tile-allocate-shared=chip=sm_90 -o /dev/null

// A dot is cut only along the axis that it sums.
func.func @too_much_shared_memory(%m: memref<?x?xf32>, %n: index) {
  tile.launch (%i) in (%n) {
    %a = tile.load %m[%i, %i] : memref<?x?xf32> -> tensor<32768x1xf32>
    %b = tile.load %m[%i, %i] : memref<?x?xf32> -> tensor<1x1xf32>
    // expected-error-re @below {{needs {{[0-9]+}} bytes of shared memory, but sm_89 has 101376; use smaller tiles}}
    %c = tile.dot %a, %b, %a : tensor<32768x1xf32>, tensor<1x1xf32> -> tensor<32768x1xf32>
    tile.store %c, %m[%i, %i] : tensor<32768x1xf32>, memref<?x?xf32>
  }
  return
}
