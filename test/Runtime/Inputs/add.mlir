// Two launches and a temporary, so that calls from several threads interleave.
func.func @add(%sum: memref<i32>, %step: i32) {
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %staged = memref.alloc() : memref<i32>
  tile.launch (%i) in (%c1) {
    tile.store %step, %staged[] : i32, memref<i32>
  }
  tile.launch (%i) in (%c1) {
    %old = tile.load %sum[] : memref<i32> -> i32
    %more = tile.load %staged[] : memref<i32> -> i32
    %new = arith.addi %old, %more : i32
    tile.store %new, %sum[] : i32, memref<i32>
    %fine = arith.cmpi sge, %new, %zero : i32
    cf.assert %fine, "the sum is negative"
  }
  return
}
