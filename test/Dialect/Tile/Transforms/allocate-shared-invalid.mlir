// RUN: tile-opt %s --tile-allocate-shared=chip=sm_89 --verify-diagnostics
// RUN: tile-opt %s --tile-allocate-shared=chip=sm_90 -o /dev/null

!narrow = tensor<32768xf32, #tile.layout<registers = [1024:0*32], lanes = [32:0*1], subgroups = []>>
!wide = tensor<32768xf32, #tile.layout<registers = [1024:0*1], lanes = [32:0*1024], subgroups = []>>

func.func @too_much_shared_memory(%m: memref<?xf32>, %n: index) {
  tile.launch (%i) in (%n) threads(32) {
    %t = tile.load %m[%i] : memref<?xf32> -> !narrow
    // expected-error-re @below {{needs {{[0-9]+}} bytes of shared memory, but sm_89 has 101376; use smaller tiles}}
    %u = tile.convert_layout %t : !narrow -> !wide
    tile.store %u, %m[%i] : !wide, memref<?xf32>
  }
  return
}
