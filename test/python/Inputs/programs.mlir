!view = memref<?x?xf32, strided<[?, ?], offset: ?>>

// y = x * factor + bias, in one program.
func.func @scale(%x: memref<?xf32> loc("x"), %y: memref<?xf32> loc("y"), %factor: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %bias = tile.param "bias" default 0.0 : f32
  tile.launch (%i) in (%c1) {
    %t = tile.load %x[%c0] : memref<?xf32> -> tensor<64xf32>
    %factors = tile.broadcast %factor : f32 -> tensor<64xf32>
    %biases = tile.broadcast %bias : f32 -> tensor<64xf32>
    %scaled = arith.mulf %t, %factors : tensor<64xf32>
    %sum = arith.addf %scaled, %biases : tensor<64xf32>
    tile.store %sum, %y[%c0] : tensor<64xf32>, memref<?xf32>
  }
  return
}

func.func private @same(%m: !view) -> !view {
  return %m : !view
}

// Its store reaches %y only through a call and a branch.
func.func @copy(%x: !view, %y: !view) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %from = func.call @same(%x) : (!view) -> !view
  %to = scf.execute_region -> !view {
    %m = func.call @same(%y) : (!view) -> !view
    scf.yield %m : !view
  }
  tile.launch (%i) in (%c1) {
    %t = tile.load %from[%c0, %c0] : !view -> tensor<8x8xf32>
    tile.store %t, %to[%c0, %c0] : tensor<8x8xf32>, !view
  }
  return
}

// Reads %b after it has written %a.
func.func @relay(%a: memref<?xi32>, %b: memref<?xi32>, %seen: memref<1xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %value = tile.param "value" default 7 : i32
  tile.launch (%i) in (%c1) {
    tile.store %value, %a[%c1] : i32, memref<?xi32>
    %s = tile.load %b[%c0] : memref<?xi32> -> i32
    tile.store %s, %seen[%c0] : i32, memref<1xi32>
  }
  return
}

func.func @scalars(%flags: memref<1xi1>, %flag: i1, %bytes: memref<1xi8>, %byte: i8,
                   %longs: memref<1xi64>, %long: i64, %halves: memref<1xf16>, %half: f16,
                   %brains: memref<1xbf16>, %brain: bf16) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %twice = arith.addf %half, %half : f16
  tile.launch (%i) in (%c1) {
    tile.store %flag, %flags[%c0] : i1, memref<1xi1>
    tile.store %byte, %bytes[%c0] : i8, memref<1xi8>
    tile.store %long, %longs[%c0] : i64, memref<1xi64>
    tile.store %twice, %halves[%c0] : f16, memref<1xf16>
    tile.store %brain, %brains[%c0] : bf16, memref<1xbf16>
  }
  return
}

func.func @checked(%x: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %n = memref.dim %x, %c0 : memref<?xi32>
  %some = arith.cmpi sgt, %n, %c0 : index
  cf.assert %some, "no elements"
  tile.launch (%i) in (%n) {
    %s = tile.load %x[%i] : memref<?xi32> -> i32
    %ok = arith.cmpi sge, %s, %zero : i32
    cf.assert %ok, "negative"
  }
  return
}
