# RUN: %python %s
# What SPIR-V lacks or defines otherwise, and what lavapipe gets wrong.
import numpy as np
from mathops import COUNT, binary, check, convert, sample, unary
from tiletest import Program

VULKAN = {"targets": ["vulkan"], "scalars": True}


def compare(dialect, predicates):
    return [f"arith.{dialect} {name}, %x, %y : {{T}}" for name in predicates.split()]


# Booleans are no numbers.
x, y = (np.resize(np.array(bits, bool), COUNT) for bits in ([0, 1], [0, 0, 1, 1]))
ops = binary("arith", "addi subi muli maxsi minsi maxui minui") + unary("absi ctlz cttz ctpop")
check(ops + compare("cmpi", "eq ne slt sge ult uge"), "i1", x, y, **VULKAN)
conversions = [f"arith.{name} %x : {{T}} to {{R}}" for name in ("sitofp", "uitofp")]
check(conversions, "i1", x, y, result="bf16", **VULKAN)

for element in ("i16", "i64"):
    y = sample(element, seed=1)
    y[(y == 0) | (y == -1)] = -3
    ops = binary("arith", "remsi ceildivsi floordivsi") + unary("ctlz cttz ctpop")
    ops += [f"arith.{name}_extended %x, %y : {{T}}#1" for name in ("mulsi", "mului")]
    check(ops, element, y=y, **VULKAN)

for element in ("bf16", "f32"):
    check(compare("cmpf", "false true ord uno one une ueq ult"), element, result="i1", **VULKAN)

# Just beside a tie of the narrow type, on to which f32 would round.
for narrow, bits in (("f16", 11), ("bf16", 8)):
    ties = 1 + np.arange(1, COUNT, 2) * 2.0**-bits
    x = convert(np.concatenate([ties + 2.0**-40, -ties + 2.0**-40]), "f64")
    check(["arith.truncf %x : {T} to {R}"], "f64", x, result=narrow, **VULKAN)

# A shuffle from below lane 0 crashed the driver at subgroup size 16.
Program("""func.func @f(%m: memref<64xi32>) {
  %c1 = arith.constant 1 : index
  tile.launch (%i) in (%c1) threads(64) {
    %x = tile.load %m[%i] : memref<64xi32> -> tensor<64xi32>
    %y = tile.scan add %x axis 0 : tensor<64xi32>
    tile.store %y, %m[%i] : tensor<64xi32>, memref<64xi32>
  }
  return
}""").compare(np.arange(64, dtype=np.int32), targets=["reference", "vulkan"], every_variant=True)

# Parameters past the push constants.
for count in (15, 16):
    names = [f"%a{n}" for n in range(count)]
    stores = "\n".join(
        f"%i{n} = arith.constant {n} : index\ntile.store {name}, %m[%i{n}] : i16, memref<16xi16>"
        for n, name in enumerate(names)
    )
    program = Program(f"""func.func @f(%m: memref<16xi16>, {": i16, ".join(names)}: i16) {{
      %one = arith.constant 1 : index
      tile.launch (%i) in (%one) {{ {stores} }}
      return
    }}""")
    program.compare(np.zeros(16, np.int16), *range(-count, 0), targets=["reference", "vulkan"])

LONG_LOOP = Program("""func.func @f(%m: memref<i32>, %n: i32) {
  %c1 = arith.constant 1 : index
  tile.launch (%i) in (%c1) {
    %zero = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    %sum = scf.for %k = %zero to %n step %one iter_args(%a = %zero) -> i32 : i32 {
      %b = arith.addi %a, %k : i32
      scf.yield %b : i32
    }
    tile.store %sum, %m[] : i32, memref<i32>
  }
  return
}""")
total, rolled = np.zeros((), np.int32), {"options": "unroll=false", "targets": ["vulkan"]}
LONG_LOOP.run_everywhere(total, 65000, **rolled)[0].expect(0, np.int32(sum(range(65000))))
message = "program.mlir:3:3: the driver cut this launch's loops short"
LONG_LOOP.expect_error(message, total, 66000, **rolled)
