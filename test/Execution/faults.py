# RUN: %python %s
# Kinds of fault that tile compilers are prone to. Those about integers, bounds, order, reductions
# and code size are in the tests of those names.
import numpy as np
from packed import Cases, Memory
from tiletest import Program, targets_with

cases = Cases()


def i32(*values):
    return np.array(values, "i4")


# A float condition must not stall the range of an integer.
cases.add(
    """%zero = arith.constant 0.0 : f32
       %none = arith.constant 0 : i32
       %two = arith.constant 2 : i32
       %n = memref.dim %x, %c0 : !x
       %k = scf.for %i = %c0 to %n step %c1 iter_args(%a = %none) -> i32 {
         %v = tile.load %x[%i] : !x -> f32
         %positive = arith.cmpf ogt, %v, %zero : f32
         %b = scf.if %positive -> i32 {
           %more = arith.addi %a, %two : i32
           scf.yield %more : i32
         } else {
           scf.yield %a : i32
         }
         scf.yield %b : i32
       }""",
    {"k": np.int32(8)},
    x=Memory(np.array([1, -1, 1, 1, -1, 1], "f4")),
)

# The folder rounds as the lowering does.
cases.add(
    """%x = arith.constant dense<[-2147483648, -11, -10, 11]> : !r
       %five = arith.constant dense<5> : !r
       %r = arith.ceildivsi %x, %five : !r""",
    {"r": i32(-429496729, -2, -2, 3)},
)

# Alignment must hold in every trip, not just the first.
cases.add(
    """%c4 = arith.constant 4 : index
       scf.for %r = %c0 to %rows step %c1 {
         %at = arith.remui %r, %c4 : index
         %t = tile.load %x[%at] : !x -> tensor<8xf32>
         tile.store %t, %y[%r, %c0] : tensor<8xf32>, !y
       }""",
    {"y": [range(r % 4, r % 4 + 8) for r in range(6)]},
    **{"x": Memory(np.arange(12, dtype="f4")), "y": Memory(np.zeros((6, 8), "f4")), "rows": 6},
)

# Program p makes p - 1 trips, some fewer than the loop is unrolled.
cases.add(
    """%c4 = arith.constant 4 : index
       %c5 = arith.constant 5 : index
       %one = arith.constant 1 : i32
       %end = arith.addi %id, %c4 : index
       scf.for %i = %c5 to %end step %c1 {
         %v = tile.load %y[%id, %i] : !y -> i32
         %w = arith.addi %v, %one : i32
         tile.store %w, %y[%id, %i] : i32, !y
       }""",
    {"y": [[5 <= i < 5 + n for i in range(16)] for n in range(-1, 6)]},
    y=Memory(np.zeros((7, 16), "i4")),
    programs=7,
)

# Two transposes go through one scratch, in line and round a loop.
x, y = np.arange(2048, dtype="f4").reshape(2, 32, 32)
cases.add(
    """%s = tile.transpose %x [1, 0] : !x -> !x
       tile.store %s, %m[%c0, %c0, %c0] : !x, !m
       %t = tile.transpose %y [1, 0] : !x -> !x
       tile.store %t, %m[%c1, %c0, %c0] : !x, !m
       scf.for %i = %c0 to %trips step %c1 {
         %u = tile.load %both[%i, %c0, %c0] : !both -> !x
         %v = tile.transpose %u [1, 0] : !x -> !x
         tile.store %v, %n[%i, %c0, %c0] : !x, !n
       }""",
    {"m": np.stack([x.T, y.T]), "n": np.stack([x.T, y.T])},
    **{name: Memory(np.zeros((2, 32, 32), "f4")) for name in "mn"},
    **{"x": x, "y": y, "both": Memory(np.stack([x, y])), "trips": 2},
    threads=128,
)

# Threads whose rows do not exist still reach the barrier.
cases.add(
    """%t = tile.load %x[%c0, %c0] : !x -> tensor<8x64xf32>
       %sums = tile.reduce add %t axis 1 : tensor<8x64xf32> -> tensor<8xf32>
       %head = memref.subview %y[0] [3] [1] : !y to memref<3xf32, strided<[1]>>
       tile.store %sums, %head[%c0] : tensor<8xf32>, memref<3xf32, strided<[1]>>""",
    {"y": np.array([64, 64, 64, -1, -1, -1, -1, -1], "f4")},
    x=Memory(np.ones((3, 64), "f4")),
    y=Memory(np.full(8, -1, "f4")),
    threads=512,
)

# Argmax by the rule of docs/language.md: NaN is greatest, and the first of equals wins.
nan, inf = np.nan, np.inf
for threads in (32, 128):
    cases.add(
        """%t = tile.load %x[%c0, %c0] pad %pad : !x -> tensor<4x200xf32>
           %n = tile.iota : tensor<200xi32>
           %columns = tile.broadcast %n dims [1] : tensor<200xi32> -> tensor<4x200xi32>
           %max, %at = tile.reduce_by %t, %columns axis 1
               : tensor<4x200xf32>, tensor<4x200xi32> -> !max, !at {
           ^bb0(%left: f32, %i: i32, %right: f32, %j: i32):
             %left_is_number = arith.cmpf ord, %left, %left : f32
             %greater = arith.cmpf ugt, %right, %left : f32
             %wins = arith.andi %left_is_number, %greater : i1
             %value = arith.select %wins, %right, %left : f32
             %position = arith.select %wins, %j, %i : i32
             tile.yield %value, %position : f32, i32
           }""",
        {"max": np.array([nan, nan, -inf, 9], "f4"), "at": i32(1, 0, 0, 2)},
        x=Memory(np.array([[2, nan, 9, 9], [nan] * 4, [-inf] * 4, [2, 1, 9, 9]], "f4")),
        pad=np.float32(-inf),
        threads=threads,
    )

# Neither an axis of size 1 nor its replicas enter a sum.
cases.add(
    "%r = tile.reduce add %x axis 0 : !x -> tensor<8xi32>",
    {"r": i32(1, 2, 3, 4, 5, 6, 7, 8)},
    x=i32([1, 2, 3, 4, 5, 6, 7, 8]),
    threads=128,
)

# Replicas do not repeat an atomic, and all of them get its result.
cases.add(
    """%i = tile.iota : tensor<4xi32>
       %old = tile.atomic add %ones, %m[%i] : !ones, !m[tensor<4xi32>]
       %again = tile.atomic add %ones, %n[%i] : !ones, !n[tensor<4xi32>]
       %seen = tile.broadcast %again dims [1] : !ones -> !seen""",
    {"m": i32(1, 1, 1, 1), "n": i32(6, 7, 8, 9), "seen": i32(*[[5, 6, 7, 8]] * 64)},
    **{"m": Memory(i32(0, 0, 0, 0)), "n": Memory(i32(5, 6, 7, 8)), "ones": i32(1, 1, 1, 1)},
    threads=128,
)

# A scan keeps its operands in order. Each later period starts from the 2 that ends the one before.
for length in (8, 33, 65, 257):
    expected = np.resize(i32(2, 4, 4, 4, 9, 9, 2, 2), length)
    expected[0] = 0
    cases.add(
        """%zero = arith.constant 0 : i32
           %r = tile.scan_by %x axis 0 : !x {
           ^bb0(%left: i32, %right: i32):
             %is_zero = arith.cmpi eq, %right, %zero : i32
             %kept = arith.select %is_zero, %left, %right : i32
             tile.yield %kept : i32
           }""",
        {"r": expected},
        x=np.resize(i32(0, 4, 0, 0, 9, 0, 2, 0), length),
        threads=128,
    )

cases.check()

# No subgroup size is assumed: this runs at each that the targets have.
total = Program("""
func.func @f(%x: memref<64xi32>, %y: memref<i32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  tile.launch (%i) in (%c1) threads(64) {
    %t = tile.load %x[%c0] : memref<64xi32> -> tensor<64xi32>
    %sum = tile.reduce add %t axis 0 : tensor<64xi32> -> i32
    tile.store %sum, %y[] : i32, memref<i32>
  }
  return
}""")
for result in total.run_everywhere(
    np.arange(1, 65, dtype="i4"), np.array(0, "i4"), every_variant=True
):
    result.expect(1, 2080)

# Offsets past 2^31 neither wrap nor pass a check by wrapping, with 32-bit indices too. The tiles at
# the buffer's start, at 2^31 and at its end show what changed.
far = Program("""
!flat = memref<?xi8>
!rows = memref<?x1048576xi8>
func.func @f(%seen: memref<3x4096xi8>, %picked: memref<64xi8>, %count: index, %row: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4096 = arith.constant 4096 : index
  %c2p31 = arith.constant 2147483648 : index
  %rows = memref.alloc(%count) : !rows
  %flat = memref.collapse_shape %rows [[0, 1]] : !rows into !flat
  %size = arith.addi %c2p31, %c4096 : index
  %head = memref.subview %flat[0] [%size] [1] : !flat to memref<?xi8, strided<[1]>>
  tile.launch (%i) in (%c1) {
    %zeros = arith.constant dense<0> : tensor<4096xi8>
    %sevens = arith.constant dense<7> : tensor<8192xi8>
    tile.store %zeros, %flat[%c0] : tensor<4096xi8>, !flat
    tile.store %zeros, %flat[%size] : tensor<4096xi8>, !flat
    tile.store %sevens, %head[%c2p31] : tensor<8192xi8>, memref<?xi8, strided<[1]>>
    %n = tile.iota : tensor<64xi32>
    %values = tile.iota : tensor<64xi8>
    %at = tile.broadcast %row : i32 -> tensor<64xi32>
    tile.scatter %values, %rows[%at, %n] : tensor<64xi8>, !rows[tensor<64xi32>, tensor<64xi32>]
  }
  tile.launch (%i) in (%c3) {
    %is_start = arith.cmpi eq, %i, %c0 : index
    %is_end = arith.cmpi eq, %i, %c2 : index
    %later = arith.select %is_end, %size, %c2p31 : index
    %at = arith.select %is_start, %c0, %later : index
    %t = tile.load %flat[%at] : !flat -> tensor<4096xi8>
    tile.store %t, %seen[%i, %c0] : tensor<4096xi8>, memref<3x4096xi8>
  }
  // x[(r - 40) * 2^26] for 40 <= r < 44, where r * 2^26 alone would overflow.
  tile.launch (%i) in (%c1) {
    %pad = arith.constant -1 : i8
    %forty = arith.constant dense<40> : tensor<64xi32>
    %four = arith.constant dense<4> : tensor<64xi32>
    %stride = arith.constant dense<67108864> : tensor<64xi32>
    %marks = arith.constant dense<[11, 22, 33, 44]> : tensor<4xi8>
    %places = arith.constant dense<[0, 67108864, 134217728, 201326592]> : tensor<4xi32>
    tile.scatter %marks, %flat[%places] : tensor<4xi8>, !flat[tensor<4xi32>]
    %r = tile.iota : tensor<64xi32>
    %shifted = arith.subi %r, %forty : tensor<64xi32>
    %wanted = arith.cmpi ult, %shifted, %four : tensor<64xi32>
    %at = arith.muli %shifted, %stride : tensor<64xi32>
    %g = tile.gather %flat[%at] mask %wanted pad %pad : !flat[tensor<64xi32>] -> tensor<64xi8>
    tile.store %g, %picked[%c0] : tensor<64xi8>, memref<64xi8>
  }
  memref.dealloc %rows : !rows
  return
}""")
seen, picked = np.ones((3, 4096), "i1"), np.ones(64, "i1")
roomy = targets_with(buffer_bytes=2049 * 2**20)
for result in far.run_everywhere(seen, picked, 2049, 2048, targets=roomy):
    result.expect(0, [[0] * 4096, [*range(64)] + [7] * 4032, [0] * 4096])
    result.expect(1, [-1] * 40 + [11, 22, 33, 44] + [-1] * 20)
