# RUN: %python %s
"""Launches, calls, branches, loops and assertions."""

import numpy as np
from tiletest import Program

REFERENCE = {"targets": ["reference"]}

grid = Program("""func.func @f(%y: memref<2x3x4xi32>, %a: index, %b: index, %c: index) {
  %one = arith.constant 1 : i32
  tile.launch (%i, %j, %k) in (%a, %b, %c) {
    %old = tile.load %y[%i, %j, %k] : memref<2x3x4xi32> -> i32
    %new = arith.addi %old, %one : i32
    tile.store %new, %y[%i, %j, %k] : i32, memref<2x3x4xi32>
  }
  return
}""")
for extents in [(2, 3, 4), (1, 2, 3), (2, 0, 4), (-1, -1, 4), (2**62, 2**62, 0)]:
    expected = np.zeros((2, 3, 4), np.int32)
    result = grid.run(expected, *extents, stats=True)
    expected[tuple(slice(max(extent, 0)) for extent in extents)] = 1
    result.expect(0, expected)
    assert result.stats == {"launches": int(expected.any())}

# The trip count is the mathematical one: the induction variable never wraps.
for t, flag, bounds in [
    ("i8", "unsigned", (0, 150, 64)),
    ("i8", "unsigned", (200, 255, 130)),
    ("i8", "", (-128, 127, 100)),
    ("i32", "", (5, 4, 1)),
    ("i32", "", (0, 4, 0)),
    ("i32", "", (0, 4, -1)),
    ("index", "", (2**63 - 10, 2**63 - 1, 4)),
    ("i64", "unsigned", (2**63 - 2, 2**64 - 1, 2**62)),
]:
    result = Program(f"""func.func @f(%y: memref<2x{t}>, %from: {t}, %to: {t}, %step: {t}) {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %zero = arith.constant 0 : {t}
      %one = arith.constant 1 : {t}
      tile.launch (%id) in (%c1) {{
        %r:2 = scf.for {flag} %i = %from to %to step %step
            iter_args(%trips = %zero, %sum = %zero) -> ({t}, {t}) : {t} {{
          %more = arith.addi %trips, %one : {t}
          %total = arith.addi %sum, %i : {t}
          scf.yield %more, %total : {t}, {t}
        }}
        tile.store %r#0, %y[%c0] : {t}, memref<2x{t}>
        tile.store %r#1, %y[%c1] : {t}, memref<2x{t}>
      }}
      return
    }}""").run(np.zeros(2, {"i8": "u1", "i32": "u4"}.get(t, "u8")), *bounds)
    trips = range(*bounds) if bounds[2] > 0 else []
    assert result[0].tolist() == [len(trips), sum(trips) % 256 ** result[0].itemsize], bounds

# A host loop swaps two memrefs; on the device, each kind of region carries a tile.
regions = Program("""!tile = tensor<3xi32>
!array = memref<3xi32>
func.func private @double(%t: !tile) -> !tile {
  %r = arith.addi %t, %t : !tile
  return %r : !tile
}
func.func @f(%x: !array, %y: !array, %rounds: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %ones = arith.constant dense<1> : !tile
  %limit = arith.constant 100 : i32
  scf.for %round = %c0 to %rounds step %c1 iter_args(%from = %x, %to = %y) -> (!array, !array) {
    %always = arith.cmpi slt, %round, %rounds : index
    %target = arith.select %always, %to, %from : !array
    tile.launch (%id) in (%c1) {
      %t = tile.load %from[%c0] : !array -> !tile
      %u = scf.index_switch %round -> !tile
      case 0 {
        %r = scf.while (%now = %t) : (!tile) -> !tile {
          %sum = tile.reduce add %now axis 0 : !tile -> i32
          %small = arith.cmpi slt, %sum, %limit : i32
          scf.condition(%small) %now : !tile
        } do {
        ^bb0(%now: !tile):
          %next = func.call @double(%now) : (!tile) -> !tile
          scf.yield %next : !tile
        }
        scf.yield %r : !tile
      }
      case 3 {
        %r = scf.execute_region -> !tile {
          %square = arith.muli %t, %t : !tile
          scf.yield %square : !tile
        }
        scf.yield %r : !tile
      }
      default {
        %second = arith.cmpi eq, %round, %c1 : index
        %r = scf.if %second -> !tile {
          %more = arith.addi %t, %ones : !tile
          scf.yield %more : !tile
        } else {
          %twice = func.call @double(%t) : (!tile) -> !tile
          scf.yield %twice : !tile
        }
        %chosen = arith.select %second, %r, %r : !tile
        scf.yield %chosen : !tile
      }
      %first = arith.cmpi eq, %id, %c0 : index
      scf.if %first {
        tile.store %u, %target[%c0] : !tile, !array
      }
    }
    scf.yield %to, %from : !array, !array
  }
  return
}""")
x = np.int32([1, 2, 3])
result = regions.run(x, np.zeros(3, np.int32), 4)
result.expect(1, (x * 32 + 1) * 2)
result.expect(0, ((x * 32 + 1) * 2) ** 2)

asserts = Program("""func.func @f(%host: i1, %device: i1, %n: index) {
  cf.assert %host, "100% {wrong} on the host"
  tile.launch (%id) in (%n) {
    cf.assert %device, "größer"
  }
  return
}""")
assert asserts.run(True, True, 2).outputs == asserts.run(True, False, 0).outputs == {}
asserts.expect_error("program.mlir:2:3: 100% {wrong} on the host", False, False, 2, **REFERENCE)
asserts.expect_error("program.mlir:4:5: größer", True, False, 2, **REFERENCE)
