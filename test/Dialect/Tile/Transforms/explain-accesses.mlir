// RUN: tile-opt %s --tile-propagate-bounds --tile-coalesce --tile-explain-accesses \
// RUN:   --verify-diagnostics -o /dev/null

func.func @widths(%unknown: memref<1024xf32>, %strided: memref<1024xf32, strided<[?]>>, %n: index) {
  %c0 = arith.constant 0 : index
  %aligned = memref.alloc() : memref<1024xf32>
  %t = arith.constant dense<1.0> : tensor<1024xf32>
  tile.launch (%i) in (%n) threads(128) {
    // expected-remark @below {{widths: store of 16 bytes at a time (the widest for this tile); no bounds check}}
    tile.store %t, %aligned[%c0] : tensor<1024xf32>, memref<1024xf32>
    // expected-remark @below {{store of 4 bytes at a time (no greater alignment is known)}}
    tile.store %t, %unknown[%c0] : tensor<1024xf32>, memref<1024xf32>
    // expected-remark @below {{store of 4 bytes at a time (no axis of the tile is known to be contiguous)}}
    tile.store %t, %strided[%c0] : tensor<1024xf32>, memref<1024xf32, strided<[?]>>
  }
  tile.launch (%i) in (%n) threads(1024) {
    // expected-remark @below {{widths__1: store of 4 bytes at a time (a wider layout would idle threads}}
    tile.store %t, %aligned[%c0] : tensor<1024xf32>, memref<1024xf32>
  }
  return
}

func.func @checks(%m: memref<8x8xf64>, %at: index, %n: index) {
  %c0 = arith.constant 0 : index
  %low = arith.minsi %at, %c0 : index
  tile.launch (%i) in (%n) {
    // expected-remark @below {{load of 8 bytes at a time (it is a scalar); checked in dimension 1, where it may start before 0 or pass the end}}
    %x = tile.load %m[%c0, %at] : memref<8x8xf64> -> f64
    // expected-remark @below {{checked in dimension 0, where it may pass the end; checked in dimension 1, where it may start before 0}}
    tile.store %x, %m[%i, %low] : f64, memref<8x8xf64>
  }
  return
}

func.func @paths(%m: memref<?xf32>, %n: index) {
  %t = arith.constant dense<1.0> : tensor<64xf32>
  tile.launch (%i) in (%n) {
    // expected-remark-re @below {{paths, full tiles: {{.*}}; no bounds check}}
    // expected-remark-re @below {{paths, edge tiles: {{.*}}; checked in dimension 0}}
    tile.store %t, %m[%i] : tensor<64xf32>, memref<?xf32>
  }
  return
}
