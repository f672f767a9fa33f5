// RUN: tile-compile %s --target=gfx1100 --emit=hsaco -o %t
// RUN: tile-compile %s --target=gfx1100 --emit=amdgcn | FileCheck %s

// The lanes exchange a value that is in scalar registers, which no DPP instruction of RDNA 3 takes.
// CHECK-NOT: _dpp {{.*}}, s{{[0-9]+}} quad_perm
// CHECK: s_endpgm
func.func @f(%n: index, %x: i64, %out: memref<?x?x?xi64>) {
  tile.launch (%i) in (%n) threads(64) {
    %xs = tile.broadcast %x : i64 -> tensor<4xi64>
    %sum = tile.reduce add %xs axis 0 : tensor<4xi64> -> i64
    %ones = arith.constant dense<1> : tensor<8x32xi64>
    %scan = tile.scan_by %ones axis 0 : tensor<8x32xi64> {
    ^bb0(%left: i64, %right: i64):
      %above = arith.cmpi sgt, %right, %sum : i64
      %last = arith.select %above, %right, %left : i64
      tile.yield %last : i64
    }
    %c0 = arith.constant 0 : index
    tile.store %scan, %out[%i, %c0, %c0] : tensor<8x32xi64>, memref<?x?x?xi64>
  }
  return
}
