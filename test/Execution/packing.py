# RUN: %python %s
# Small programs share a workgroup, which must not show.

import numpy as np
from tiletest import Program

# Neighbouring programs take different numbers of trips, and all store the same flag.
program = Program("""
func.func @f(%x: memref<?x24xi32>, %sums: memref<?xi32>, %flag: memref<i32>, %total: memref<i32>,
             %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %one = arith.constant 1 : i32
  tile.launch (%i) in (%n) {
    %t = tile.load %x[%i, %c0] : memref<?x24xi32> -> tensor<24xi32>
    %sum = tile.reduce add %t axis 0 : tensor<24xi32> -> i32
    tile.store %sum, %sums[%i] : i32, memref<?xi32>
  }
  tile.launch (%i) in (%n) {
    %trips = arith.remui %i, %c5 : index
    scf.for %trip = %c0 to %trips step %c1 {
      %old = tile.load %sums[%i] : memref<?xi32> -> i32
      %new = arith.addi %old, %old : i32
      tile.store %new, %sums[%i] : i32, memref<?xi32>
    }
    tile.store %one, %flag[] : i32, memref<i32>
    %0 = tile.atomic add %one, %total[] : i32, memref<i32>[]
  }
  return
}""")

x = np.arange(140 * 24, dtype=np.int32).reshape(140, 24)
n = 131
rows = np.arange(140)
for result in program.run_everywhere(
    x, np.full(140, -1, np.int32), np.zeros((), np.int32), np.zeros((), np.int32), n
):
    result.expect(1, np.where(rows < n, x.sum(1) << rows % 5, -1))
    result.expect(2, 1)
    result.expect(3, n)
