// RUN: tile-opt %s --tile-to-gpu='remarks=true versions=general' --verify-diagnostics -o /dev/null
// An assertion without a remark has been proven and removed.

func.func @host(%m: memref<?x?xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c16 = arith.constant 16 : index
  %rows = memref.dim %m, %c0 : memref<?x?xf32>
  %columns = memref.dim %m, %c1 : memref<?x?xf32>
  %sane = arith.cmpi sge, %rows, %c0 : index
  cf.assert %sane, "sizes are never negative"
  %tall = arith.cmpi sge, %rows, %columns : index
  %square = arith.cmpi eq, %rows, %columns : index
  // expected-remark @below {{host: assertion "not square" is checked on the host}}
  cf.assert %square, "not square"
  cf.assert %square, "the same again"
  cf.assert %tall, "implied"

  // The views and temporaries of a blocked factorisation.
  scf.for %k = %c0 to %rows step %c16 {
    %rest = arith.subi %rows, %k : index
    %block = arith.minsi %rest, %c16 : index
    %next = arith.addi %k, %block : index
    %after = arith.subi %rows, %next : index
    %diagonal = memref.subview %m[%k, %k] [%block, %block] [1, 1]
        : memref<?x?xf32> to memref<?x?xf32, strided<[?, 1], offset: ?>>
    %trailing = memref.subview %m[%next, %next] [%after, %after] [1, 1]
        : memref<?x?xf32> to memref<?x?xf32, strided<[?, 1], offset: ?>>
    %column = memref.alloc(%rest) : memref<?xf32>
    // expected-remark @below {{assertion "memref.subview leaves its source" is checked on the host}}
    %whole = memref.subview %m[%k, %k] [16, 16] [1, 1]
        : memref<?x?xf32> to memref<16x16xf32, strided<[?, 1], offset: ?>>
  }
  // expected-remark @below {{assertion "memref.alloc of a negative size or of too many elements" is checked}}
  %any = memref.alloc(%n) : memref<?xf32>
  %again = memref.alloc(%n) : memref<?xf32>
  %copy = memref.alloc(%rows) : memref<?xf32>
  return
}

func.func @device(%m: memref<?x64xf32>, %n: index, %x: i32) {
  %c0 = arith.constant 0 : index
  %rows = memref.dim %m, %c0 : memref<?x64xf32>
  %fits = arith.cmpi sle, %n, %rows : index
  // expected-remark @below {{"too many" is checked on the host}}
  cf.assert %fits, "too many"
  tile.launch (%i) in (%n) {
    cf.assert %fits, "known to the host"
    %inside = arith.cmpi ult, %i, %rows : index
    cf.assert %inside, "follows from the grid"
    %row = memref.subview %m[%i, 0] [1, 64] [1, 1]
        : memref<?x64xf32> to memref<64xf32, strided<[1], offset: ?>>
    %halves = memref.expand_shape %row [[0, 1]] output_shape [2, 32]
        : memref<64xf32, strided<[1], offset: ?>> into memref<2x32xf32, strided<[32, 1], offset: ?>>
    %at = arith.index_cast %x : i32 to index
    // expected-remark @below {{device__general: assertion "memref.subview leaves its source" is checked on the device}}
    %other = memref.subview %m[%at, 0] [1, 64] [1, 1]
        : memref<?x64xf32> to memref<64xf32, strided<[1], offset: ?>>
    %outside = arith.cmpi sge, %i, %rows : index
    // expected-remark @below {{assertion "never" always fails on the device}}
    cf.assert %outside, "never"
  }
  return
}

// No default is taken for granted.
func.func @tunable() {
  %c0 = arith.constant 0 : index
  %block = tile.param "block" default 16 : index
  %positive = arith.cmpi sgt, %block, %c0 : index
  // expected-remark @below {{"bad block" is checked on the host}}
  cf.assert %positive, "bad block"
  return
}
