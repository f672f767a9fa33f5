// RUN: tile-compile %s --target=sm_90 --emit=ptx --pipeline-options=versions=fast -o %t
// RUN: %python -c "import sys; assert 0 < len(sys.stdin.readlines()) < 500" < %t

// Each thread adds 2048 elements, and the code does not grow with them.
!rows = memref<2x131072xf32>
func.func @add(%x: !rows, %y: !rows, %z: !rows) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  tile.launch (%i) in (%c1) threads(128) {
    %a = tile.load %x[%c0, %c0] : !rows -> tensor<2x131072xf32>
    %b = tile.load %y[%c0, %c0] : !rows -> tensor<2x131072xf32>
    %c = arith.addf %a, %b : tensor<2x131072xf32>
    tile.store %c, %z[%c0, %c0] : tensor<2x131072xf32>, !rows
  }
  return
}
