# RUN: %python %s
# Host loops and branches round many launches, with temporaries, views and params.
import numpy as np
from tiletest import At, Program

# Each trip smooths a shrinking tail of %x, through a chain of temporaries or, below a tunable
# size, through one.
program = Program("""
!view = memref<?x?xi32, strided<[?, ?], offset: ?>>

func.func private @step(%from: !view, %to: !view) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = memref.dim %to, %c0 : !view
  tile.launch (%i) in (%rows) {
    %gain = tile.param "gain" default 3 : i32
    %gains = tile.broadcast %gain : i32 -> tensor<16xi32>
    %next = arith.addi %i, %c1 : index
    %a = tile.load %from[%i, %c0] : !view -> tensor<16xi32>
    %b = tile.load %from[%next, %c1] : !view -> tensor<16xi32>
    %scaled = arith.muli %a, %gains : tensor<16xi32>
    %sum = arith.addi %scaled, %b : tensor<16xi32>
    tile.store %sum, %to[%i, %c0] : tensor<16xi32>, !view
  }
  return
}

func.func private @new(%rows: index, %columns: index) -> !view {
  %m = memref.alloc(%rows, %columns) : memref<?x?xi32>
  %v = memref.cast %m : memref<?x?xi32> to !view
  return %v : !view
}

func.func @f(%x: memref<?x?xi32>, %trips: index, %room: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %small = tile.param "small" default 4 : index
  %rows = memref.dim %x, %c0 : memref<?x?xi32>
  %columns = memref.dim %x, %c1 : memref<?x?xi32>
  scf.for %k = %c0 to %trips step %c1 {
    %sane = arith.cmpi sle, %room, %rows : index
    cf.assert %sane, "too much room"
    %left = arith.subi %room, %k : index
    %tail = memref.subview %x[%k, 0] [%left, %columns] [%c1, %c1] : memref<?x?xi32> to !view
    %a = func.call @new(%room, %columns) : (index, index) -> !view
    func.call @step(%tail, %a) : (!view, !view) -> ()
    %is_small = arith.cmpi sle, %left, %small : index
    scf.if %is_small {
      func.call @step(%a, %tail) : (!view, !view) -> ()
    } else {
      // Column-major, and of another size on each trip.
      %m = memref.alloc(%columns, %left) : memref<?x?xi32>
      %t = memref.transpose %m (i, j) -> (j, i) : memref<?x?xi32> to memref<?x?xi32, strided<[1, ?]>>
      %b = memref.cast %t : memref<?x?xi32, strided<[1, ?]>> to !view
      func.call @step(%a, %b) : (!view, !view) -> ()
      func.call @step(%b, %tail) : (!view, !view) -> ()
      memref.dealloc %m : memref<?x?xi32>
    }
    memref.dealloc %a : !view
    // These take over %a and each other, with shorter rows.
    %narrow = arith.minsi %columns, %small : index
    %c = func.call @new(%room, %narrow) : (index, index) -> !view
    func.call @step(%tail, %c) : (!view, !view) -> ()
    %d = func.call @new(%room, %narrow) : (index, index) -> !view
    func.call @step(%c, %d) : (!view, !view) -> ()
    %e = func.call @new(%room, %narrow) : (index, index) -> !view
    func.call @step(%d, %e) : (!view, !view) -> ()
    %corner = memref.subview %x[%k, 0] [1, %narrow] [%c1, %c1]
        : memref<?x?xi32> to memref<1x?xi32, strided<[?, ?], offset: ?>>
    %out = memref.cast %corner : memref<1x?xi32, strided<[?, ?], offset: ?>> to !view
    func.call @step(%e, %out) : (!view, !view) -> ()
  }
  return
}""")


def model(x, trips, small=4, gain=3):
    def step(source, rows, columns):
        padded = np.pad(source, [(0, 32), (0, 32)])
        return padded[:rows, :columns] * np.int32(gain) + padded[1 : rows + 1, 1 : columns + 1]

    x = x.copy()
    rows, columns = x.shape
    for k in range(trips):
        a = step(x[k:], rows, columns)
        x[k:] = step(a if rows - k <= small else step(a, rows - k, columns), rows - k, columns)
        narrow, value = min(columns, small), x[k:]
        for _ in range(3):
            value = step(value, rows, narrow)
        x[k, :narrow] = step(value, 1, narrow)
    return x


x = np.random.default_rng(0).integers(-9, 9, (7, 12), np.int32)
for offset, params in ((0, {}), (1, {"small": 6, "gain": -2})):
    for result in program.run_everywhere(At(x, offset), 5, 7, params=params):
        result.expect(0, model(x, 5, **params), what=params)

# What a loop would not have allocated cannot fail, nor hide the failure that comes first.
for result in program.run_everywhere(x, 0, -(2**40)):
    result.expect(0, x)
program.expect_error("too much room", x, 1, 2**44)
