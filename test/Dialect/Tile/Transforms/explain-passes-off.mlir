// RUN: tile-opt %s --tile-explain-accesses --verify-diagnostics -o /dev/null

func.func @f(%m: memref<256xi8>, %n: index) {
  %c0 = arith.constant 0 : index
  tile.launch (%i) in (%n) {
    %t = tile.iota : tensor<256xi8>
    // expected-remark @below {{store of 1 byte at a time (tile-coalesce has not run); checked in dimension 0, as tile-propagate-bounds has not run}}
    tile.store %t, %m[%c0] : tensor<256xi8>, memref<256xi8>
  }
  return
}
