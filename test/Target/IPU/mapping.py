# RUN: %python %s
# Which programs share a round, and what does not fit.
import numpy as np
from tiletest import Program, RunError

ROW = "tensor<64xi32>"


def launch(body):
    """One program for each row of y, of which `%t` is the block of x at `%at`."""
    return Program(f"""
    func.func @f(%x: memref<?xi32>, %y: memref<?x64xi32>, %n: index) {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c64 = arith.constant 64 : index
      %rows = memref.dim %y, %c0 : memref<?x64xi32>
      tile.launch (%row) in (%rows) {{
        %at = arith.muli %row, %c64 : index
        %t = tile.load %x[%at] : memref<?xi32> -> {ROW}
        {body}
      }}
      return
    }}""")


def count(program, *arguments, tiles=None):
    flags = [f"--ipu-tiles={tiles}"] if tiles else []
    result = program.run(*arguments, target="ipu2", stats=True, flags=flags)
    for number, expected in program.run(*arguments).outputs.items():
        result.expect(number, expected)
    return result.stats


def expect_refusal(message, program, *arguments, flags=(), target="ipu2"):
    try:
        program.run(*arguments, target=target, flags=flags)
    except RunError as error:
        assert message in str(error) and str(error).count("error: ") == 1, error
    else:
        raise AssertionError(f"expected {message!r}")


def store(value="%t", row="%row"):
    return f"tile.store {value}, %y[{row}, %c0] : {ROW}, memref<?x64xi32>"


x, y = np.arange(640, dtype="i4"), np.zeros((10, 64), "i4")
copy = launch(store())
whole, few = count(copy, x, y, 0), count(copy, x, y, 0, tiles=4)
assert (whole["launches"], whole["rounds"], whole["tiles"]) == (1, 1, 10), whole
assert (few["rounds"], few["tiles"], few["cycles"]) == (3, 4, 3 * whole["cycles"]), few
assert whole["exchange_bytes"] == 3 * x.nbytes, whole

# Each of these is followed exactly, so neither does the large buffer matter nor do programs wait.
large = np.arange(1 << 18, dtype="i4")
for body in (
    f"""%first = arith.cmpi eq, %row, %c1 : index
    scf.if %first {{ {store(row="%c0")} }}""",
    f"""%u:2 = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %t, %p = %at) -> ({ROW}, index) {{
      %more = tile.load %x[%p] : memref<?xi32> -> {ROW}
      %next = arith.addi %sum, %more : {ROW}
      %q = arith.addi %p, %c64 : index
      scf.yield %next, %q : {ROW}, index
    }}
    {store("%u#0")}""",
    f"""%v = memref.subview %y[%row, 1] [1, 32] [1, 2]
      : memref<?x64xi32> to memref<32xi32, strided<[2], offset: ?>>
    tile.store %t, %v[%c0] : {ROW}, memref<32xi32, strided<[2], offset: ?>>""",
    f"""%iota = tile.iota : {ROW}
    %last = arith.constant dense<63> : {ROW}
    %back = arith.subi %last, %iota : {ROW}
    %near = arith.andi %t, %last : {ROW}
    %g = tile.gather %x[%near] : memref<?xi32>[{ROW}] -> {ROW}
    tile.scatter %g, %y[%row, %back] : {ROW}, memref<?x64xi32>[index, {ROW}]""",
):
    assert count(launch(body), large, y, 3)["rounds"] == 1, body

# Programs that may write the same element run one after another.
add = launch(f"""%iota = tile.iota : {ROW}
%old = tile.atomic add %t, %y[%c0, %iota] : {ROW}, memref<?x64xi32>[index, {ROW}]""")
assert count(add, x, y, 0)["rounds"] == 10

anywhere = launch(f"%g = tile.gather %x[%t] : memref<?xi32>[{ROW}] -> {ROW}\n{store('%g')}")
assert count(anywhere, x[::-1].copy(), y, 0)["rounds"] == 1
expect_refusal("program.mlir:7:7: program (0, 0, 0) needs 104", anywhere, large, y, 0)
expect_refusal(
    "an array of 1048576 bytes does not fit the IPU", copy, large, y, 0, flags=["--ipu-tiles=1"]
)
for tiles in (0, 1473):
    expect_refusal("between 1 and 1472", copy, x, y, 0, flags=[f"--ipu-tiles={tiles}"])
expect_refusal("only for an IPU", copy, x, y, 0, flags=["--ipu-tiles=1"], target="reference")

# The four rows of each block span more than a tile's memory, so they must be packed.
corner = Program("""
func.func @f(%x: memref<?x?xf32>, %y: memref<?x?xf32>, %at: index) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c24 = arith.constant 24 : index
  tile.launch (%i) in (%c2) {
    %column = arith.muli %i, %c24 : index
    %part = memref.subview %x[1, %at] [4, 45] [1, 1]
      : memref<?x?xf32> to memref<4x45xf32, strided<[?, 1], offset: ?>>
    %t = tile.load %part[%c0, %column]
      : memref<4x45xf32, strided<[?, 1], offset: ?>> -> tensor<4x24xf32>
    tile.store %t, %y[%c2, %column] : tensor<4x24xf32>, memref<?x?xf32>
  }
  return
}""")
for width in (60000, 60001):
    wide = np.arange(6 * width, dtype="f4").reshape(6, width)
    assert count(corner, wide, -wide, 100)["rounds"] == 1
    assert count(corner, wide, wide, 50)["rounds"] == 1
