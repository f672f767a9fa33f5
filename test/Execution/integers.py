# RUN: %python %s
# Range analysis, folding and lowering must all agree with wrapping arithmetic.
import numpy as np
from tiletest import Program


def per_element(body, element, inputs, expected, result="i32", **keywords):
    """Runs `body`, which makes %r of %x, on each input in a program of its own."""
    program = Program(f"""
    func.func @f(%in: memref<?x{element}>, %out: memref<?x{result}>) {{
      %c0 = arith.constant 0 : index
      %n = memref.dim %in, %c0 : memref<?x{element}>
      tile.launch (%i) in (%n) {{
        %x = tile.load %in[%i] : memref<?x{element}> -> {element}
        {body}
        tile.store %r, %out[%i] : {result}, memref<?x{result}>
      }}
      return
    }}""")
    dtypes = {"i8": "i1", "i32": "i4", "i64": "i8"}
    arguments = np.array(inputs, dtypes[element]), np.full(len(inputs), 99, dtypes[result])
    for outcome in program.run_everywhere(*arguments, **keywords):
        outcome.expect(1, expected, what=body)


# A value that a loop carries has no range from its first trips.
per_element(
    """%zero = arith.constant 0 : i32
       %one = arith.constant 1 : i32
       %five = arith.constant 5 : i32
       %ten = arith.constant 10 : i32
       %v = scf.for %k = %zero to %x step %one iter_args(%a = %zero) -> i32 : i32 {
         %b = arith.addi %a, %five : i32
         scf.yield %b : i32
       }
       %less = arith.cmpi slt, %v, %ten : i32
       %r = arith.extui %less : i1 to i32""",
    "i32",
    range(5),
    [1, 1, 0, 0, 0],
)

# Doubling wraps, whatever flag it has.
per_element(
    """%zero = arith.constant 0 : i8
       %two = arith.constant 2 : i8
       %fifty = arith.constant 50 : i8
       %hundred = arith.constant 100 : i8
       %low = arith.maxsi %x, %zero : i8
       %clamped = arith.minsi %low, %hundred : i8
       %twice = arith.muli %clamped, %two overflow<nsw> : i8
       %more = arith.cmpi sgt, %twice, %fifty : i8
       %r = arith.extui %more : i1 to i32""",
    "i8",
    [0, 40, 100],
    [0, 1, 0],
)

DIVIDENDS = [-(2**31), -11, -10, 11]
for op, quotients in (
    ("ceildivsi", [-429496729, -2, -2, 3]),
    ("floordivsi", [-429496730, -3, -2, 2]),
):
    divide = f"%five = arith.constant 5 : i32\n%r = arith.{op} %y, %five : i32"
    per_element(divide.replace("%y", "%x"), "i32", DIVIDENDS, quotients)
    per_element(f"%y = arith.constant {DIVIDENDS[0]} : i32\n{divide}", "i32", [0], quotients[:1])

# A round trip through a narrow type truncates.
per_element(
    """%wide = arith.index_cast %x : i64 to index
       %narrow = arith.index_cast %wide : index to i8
       %back = arith.index_cast %narrow : i8 to index
       %r = arith.index_cast %back : index to i64""",
    "i64",
    [5, 300, -129],
    [5, 44, 127],
    result="i64",
)

# The counter of a loop never wraps, and a step that is not positive runs nothing.
COUNT = """%zero = arith.constant 0 : i32
    %lower = arith.constant {lower} : i8
    %upper = arith.constant {upper} : i8
    %r = scf.for {sign} %k = %lower to %upper step %x iter_args(%a = %zero) -> i32 : i8 {{
      %wide = arith.extui %k : i8 to i32
      %b = arith.addi %a, %wide : i32
      scf.yield %b : i32
    }}"""
per_element(
    COUNT.format(sign="unsigned", lower=0, upper=150), "i8", [64, 140 - 256, 0], [192, 140, 0]
)
per_element(COUNT.format(sign="", lower=0, upper=127), "i8", [64, 100, 0, -1], [64, 100, 0, 0])

# Division rounds towards zero, also when its result is an index.
lookup = Program("""
func.func @f(%table: memref<9xi32>, %out: memref<8xi32>) {
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %c16 = arith.constant 16 : index
  tile.launch (%i) in (%c8) {
    %shifted = arith.subi %i, %c16 : index
    %quarter = arith.divsi %shifted, %c4 : index
    %at = arith.addi %quarter, %c4 : index
    %v = tile.load %table[%at] : memref<9xi32> -> i32
    tile.store %v, %out[%i] : i32, memref<8xi32>
  }
  return
}""")
for result in lookup.run_everywhere(np.arange(9, dtype="i4") * 10, np.zeros(8, "i4")):
    result.expect(1, [0, 10, 10, 10, 10, 20, 20, 20])

# Neither padding, nor a hidden slot, nor an empty dimension on the host traps a division.
divide = Program("""
func.func @f(%x: memref<?xi32>, %y: memref<?xi32>, %q: memref<2x?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %x, %c0 : memref<?xi32>
  %one = arith.divui %n, %n : index
  %some = arith.minui %one, %c1 : index
  tile.launch (%i) in (%some) threads(64) {
    %a = tile.load %x[%c0] : memref<?xi32> -> tensor<100xi32>
    %b = tile.load %y[%c0] : memref<?xi32> -> tensor<100xi32>
    %c = arith.divsi %a, %b : tensor<100xi32>
    tile.store %c, %q[%c0, %c0] : tensor<100xi32>, memref<2x?xi32>
    %k = tile.iota : tensor<100xi32>
    %hundred = arith.constant dense<100> : tensor<100xi32>
    %down = arith.subi %hundred, %k : tensor<100xi32>
    %d = arith.divsi %a, %down : tensor<100xi32>
    tile.store %d, %q[%c1, %c0] : tensor<100xi32>, memref<2x?xi32>
  }
  return
}""")
for n in (0, 37):
    x, y = np.arange(n, dtype="i4") * 1000, np.arange(n, dtype="i4") + 1
    for result in divide.run_everywhere(x, y, np.zeros((2, n), "i4")):
        result.expect(2, [x // y, x // (100 - np.arange(n))])

# A rounding division tests the sign of its dividend, here one that was computed in 32 bits.
rounding = Program("""
func.func @f(%q: memref<2x3x2xindex>, %d: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  tile.launch (%i, %j) in (%c3, %c2) {
    %n = arith.subi %j, %i : index
    %up = arith.ceildivsi %n, %d : index
    %down = arith.floordivsi %n, %d : index
    tile.store %up, %q[%c0, %i, %j] : index, memref<2x3x2xindex>
    tile.store %down, %q[%c1, %i, %j] : index, memref<2x3x2xindex>
  }
  return
}""")
dividends = np.arange(2) - np.arange(3)[:, None]
for divisor in 2, -2:
    for result in rounding.run_everywhere(np.zeros((2, 3, 2), "i8"), divisor):
        result.expect(0, [-(-dividends // divisor), dividends // divisor])
