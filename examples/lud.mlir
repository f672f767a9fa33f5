// Blocked LU decomposition in place, without pivoting. Afterwards the part of `a` below the
// diagonal is L, whose diagonal is all ones, and the rest is U. Any size works without a padded
// copy, since blocks may hang over the edge.

!block = tensor<16x16xf32>
!view = memref<?x?xf32, strided<[?, 1], offset: ?>>

// Which of a block's rows, or columns, come after p.
func.func private @beyond(%p: index) -> tensor<16xi1> {
  %positions = tile.iota : tensor<16xindex>
  %ps = tile.broadcast %p : index -> tensor<16xindex>
  %beyond = arith.cmpi sgt, %positions, %ps : tensor<16xindex>
  return %beyond : tensor<16xi1>
}

// t - column * (row p of u)
func.func private @subtract(%t: !block, %column: tensor<16x1xf32>, %u: !block, %p: index) -> !block {
  %c0 = arith.constant 0 : index
  %row = tile.slice %u[%p, %c0] : !block -> tensor<16xf32>
  %columns = tile.broadcast %column dims [0, 1] : tensor<16x1xf32> -> !block
  %rows = tile.broadcast %row dims [1] : tensor<16xf32> -> !block
  %product = arith.mulf %columns, %rows : !block
  %difference = arith.subf %t, %product : !block
  return %difference : !block
}

// Clears column p of t with row p of u, and keeps the multipliers in its place.
func.func private @eliminate(%t: !block, %u: !block, %p: index) -> !block {
  %c0 = arith.constant 0 : index
  %pivot = tile.slice %u[%p, %p] : !block -> f32
  %pivots = tile.broadcast %pivot : f32 -> tensor<16x1xf32>
  %column = tile.slice %t[%c0, %p] : !block -> tensor<16x1xf32>
  %multipliers = arith.divf %column, %pivots : tensor<16x1xf32>
  %cleared = func.call @subtract(%t, %multipliers, %u, %p)
      : (!block, tensor<16x1xf32>, !block, index) -> !block
  %beyond = func.call @beyond(%p) : (index) -> tensor<16xi1>
  %is_right = tile.broadcast %beyond dims [1] : tensor<16xi1> -> tensor<16x16xi1>
  %right = arith.select %is_right, %cleared, %t : tensor<16x16xi1>, !block
  %result = tile.update %multipliers, %right[%c0, %p] : tensor<16x1xf32>, !block
  return %result : !block
}

// `new` below row p, and `old` down to it.
func.func private @below(%p: index, %new: !block, %old: !block) -> !block {
  %beyond = func.call @beyond(%p) : (index) -> tensor<16xi1>
  %is_below = tile.broadcast %beyond dims [0] : tensor<16xi1> -> tensor<16x16xi1>
  %result = arith.select %is_below, %new, %old : tensor<16x16xi1>, !block
  return %result : !block
}

func.func @lud(%a: memref<?x?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c16 = arith.constant 16 : index
  %c64 = arith.constant 64 : index
  %rows = memref.dim %a, %c0 : memref<?x?xf32>
  %n = memref.dim %a, %c1 : memref<?x?xf32>
  %is_square = arith.cmpi eq, %rows, %n : index
  cf.assert %is_square, "the matrix must be square"
  %large_from = tile.param "lud.large_from" default 128 : index

  scf.for %k = %c0 to %n step %c16 {
    // Each step finishes the first 16 rows and columns of what is left.
    %m = arith.subi %n, %k : index
    %rest = memref.subview %a[%k, %k] [%m, %m] [1, 1] : memref<?x?xf32> to !view
    %inner = arith.subi %m, %c16 : index
    %blocks = arith.ceildivsi %inner, %c16 : index

    // The diagonal block is decomposed on its own.
    tile.launch (%only) in (%c1) threads(32) {
      %block = tile.load %rest[%c0, %c0] : !view -> !block
      %lu = scf.for %p = %c0 to %c16 step %c1 iter_args(%t = %block) -> !block {
        %all = func.call @eliminate(%t, %t, %p) : (!block, !block, index) -> !block
        %next = func.call @below(%p, %all, %t) : (index, !block, !block) -> !block
        scf.yield %next : !block
      }
      tile.store %lu, %rest[%c0, %c0] : !block, !view
    }

    // The perimeter repeats its steps: the blocks below it become L, and those beside it U.
    tile.launch (%i) in (%blocks) threads(32) {
      %skipped = arith.muli %i, %c16 : index
      %at = arith.addi %skipped, %c16 : index
      %lu = tile.load %rest[%c0, %c0] : !view -> !block
      %left = tile.load %rest[%at, %c0] : !view -> !block
      %top = tile.load %rest[%c0, %at] : !view -> !block
      %lower, %upper = scf.for %p = %c0 to %c16 step %c1
          iter_args(%l = %left, %u = %top) -> (!block, !block) {
        %next_l = func.call @eliminate(%l, %lu, %p) : (!block, !block, index) -> !block
        %multipliers = tile.slice %lu[%c0, %p] : !block -> tensor<16x1xf32>
        %all = func.call @subtract(%u, %multipliers, %u, %p)
            : (!block, tensor<16x1xf32>, !block, index) -> !block
        %next_u = func.call @below(%p, %all, %u) : (index, !block, !block) -> !block
        scf.yield %next_l, %next_u : !block, !block
      }
      tile.store %lower, %rest[%at, %c0] : !block, !view
      tile.store %upper, %rest[%c0, %at] : !block, !view
    }

    // The interior loses L * U. Large tiles reuse more of what they load; small ones make more
    // programs.
    %is_large = arith.cmpi sge, %inner, %large_from : index
    scf.if %is_large {
      %tiles = arith.ceildivsi %inner, %c64 : index
      tile.launch (%j, %i) in (%tiles, %tiles) threads(256) {
        %down = arith.muli %i, %c64 : index
        %across = arith.muli %j, %c64 : index
        %row = arith.addi %down, %c16 : index
        %column = arith.addi %across, %c16 : index
        %l = tile.load %rest[%row, %c0] : !view -> tensor<64x16xf32>
        %u = tile.load %rest[%c0, %column] : !view -> tensor<16x64xf32>
        %old = tile.load %rest[%row, %column] : !view -> tensor<64x64xf32>
        %minus_l = arith.negf %l : tensor<64x16xf32>
        %new = tile.dot %minus_l, %u, %old : tensor<64x16xf32>, tensor<16x64xf32> -> tensor<64x64xf32>
        tile.store %new, %rest[%row, %column] : tensor<64x64xf32>, !view
      }
    } else {
      tile.launch (%j, %i) in (%blocks, %blocks) threads(64) {
        %down = arith.muli %i, %c16 : index
        %across = arith.muli %j, %c16 : index
        %row = arith.addi %down, %c16 : index
        %column = arith.addi %across, %c16 : index
        %l = tile.load %rest[%row, %c0] : !view -> !block
        %u = tile.load %rest[%c0, %column] : !view -> !block
        %old = tile.load %rest[%row, %column] : !view -> !block
        %minus_l = arith.negf %l : !block
        %new = tile.dot %minus_l, %u, %old : !block, !block -> !block
        tile.store %new, %rest[%row, %column] : !block, !view
      }
    }
  }
  return
}
