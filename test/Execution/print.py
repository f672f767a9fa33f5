# RUN: %python %s
# Prints, once per program and in order, from the host and the device.
import numpy as np
from targets import describe
from tiletest import Program

ordered = Program(r"""
func.func @f(%x: memref<?x3xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  tile.print "100%s {{}} {{{}}} \"\\n\" é\09{{4xi32}}", %n : index
  scf.for %k = %c0 to %n step %c1 {
    tile.launch (%i) in (%c1) threads(128) {
      %t = tile.load %x[%k, %c0] : memref<?x3xf32> -> tensor<2x3xf32>
      %sums = tile.reduce add %t axis 1 : tensor<2x3xf32> -> tensor<2xf32>
      tile.print "t = {}", %t : tensor<2x3xf32>
      %is_first = arith.cmpi eq, %k, %c0 : index
      scf.if %is_first {
        tile.print "{}{}", %is_first, %sums : i1, tensor<2xf32>
      }
    }
    tile.print "after {}", %k : index
  }
  tile.print ""
  return
}""")
x = np.array([[0.1, -0.0, 1e30], [np.inf, -np.nan, 2]], "f4")
for result in ordered.run_everywhere(x, 2):
    assert result.stdout.split("\n") == [
        '100%s {} {2} "\\n" é\t{4xi32}',
        "t = [[0.1, -0, 1e+30], [inf, nan, 2]]",
        "true[1e+30, nan]",
        "after 0",
        "t = [[inf, nan, 2], [0, 0, 0]]",
        "after 1",
        "",
        "",
    ], (result.engine, result.stdout)

for constants in (
    {
        "dense<[true, false]> : tensor<2xi1>": "[true, false]",
        "dense<[[[-128], [127]]]> : tensor<1x2x1xi8>": "[[[-128], [127]]]",
        "-300 : i16": "-300",
        "dense<[0.1, 65504.0]> : tensor<2xf16>": "[0.099975586, 65504]",
        "-0.5 : bf16": "-0.5",
        "dense<[-1, 4294967296]> : tensor<2xindex>": "[-1, 4294967296]",
    },
    {
        "dense<[0.1, -1.0e300]> : tensor<2xf64>": "[0.1, -1e+300]",
        "-9223372036854775808 : i64": "-9223372036854775808",
    },
):
    body = "".join(
        f"""%v{number} = arith.constant {constant}
        tile.print "{{}}", %v{number} : {constant.rpartition(" : ")[2]}\n"""
        for number, constant in enumerate(constants)
    )
    typed = Program(f"func.func @f(%n: index) {{ tile.launch (%i) in (%n) {{ {body} }} return }}")
    for result in typed.run_everywhere(1):
        assert result.stdout.splitlines() == [*constants.values()], (result.engine, result.stdout)

many = Program("""
func.func @f(%n: index) {
  tile.launch (%i) in (%n) {
    %t = tile.iota : tensor<4094xi32>
    %id = arith.index_cast %i : index to i32
    tile.print "{} {}", %id, %t : i32, tensor<4094xi32>
  }
  return
}""")
# The log holds a whole number of these lines, mostly 64; the reference has no log.
for programs in (64, 67):
    whole = {f"{i} {list(range(4094))}" for i in range(programs)}
    for result in many.run_everywhere(programs):
        lines = result.stdout.splitlines()
        room = describe(result.target).print_log_words // 4096
        count = programs if result.target == "reference" else room
        assert len(lines) == len(whole.intersection(lines)) == count, (result.engine, len(lines))
        assert ("log of tile.print is full" in result.stderr) == (count < programs), result.engine

# Programs this small share a workgroup.
small = Program("""
func.func @f(%n: index) {
  tile.launch (%i) in (%n) {
    tile.print "{}", %i : index
  }
  return
}""")
for result in small.run_everywhere(300):
    assert sorted(map(int, result.stdout.split())) == list(range(300)), result.engine
