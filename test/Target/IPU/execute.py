# RUN: %python %s
# Programs that reach the corners of the back end. The simulator refuses what breaks a rule of the
# machine, such as two workers that write one word.
import numpy as np
from tiletest import EXAMPLES, At, Program

IPU = {"targets": ["reference", "ipu2"]}
rng = np.random.default_rng(0)

# Constant divisors: by a shift, by one product, by the long product, and by its form that adds.
DIVISIONS = [
    (op, d) for op in ("divui", "remui", "divsi", "floordivsi") for d in (8, 3, 7, -5, 641)
]
body = "\n".join(
    f"""%d{n} = arith.constant dense<{divisor}> : !t
        %q{n} = arith.{op} %{source}, %d{n} : !t
        %row{n} = arith.constant {n} : index
        tile.store %q{n}, %out[%row{n}, %c0] : !t, memref<?x96xi32>"""
    for n, (source, (op, divisor)) in enumerate((s, d) for s in ("x", "small") for d in DIVISIONS)
)
x = rng.integers(-(2**31), 2**31, 96).astype("i4")
x[:5] = 0, -1, 2**31 - 1, -(2**31), 4095
Program(f"""!t = tensor<96xi32>
func.func @f(%in: memref<96xi32>, %out: memref<?x96xi32>) {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  tile.launch (%i) in (%c1) {{
    %x = tile.load %in[%c0] : memref<96xi32> -> !t
    %mask = arith.constant dense<4095> : !t
    %small = arith.andi %x, %mask : !t
    {body}
  }}
  return
}}""").compare(x, np.zeros((2 * len(DIVISIONS), 96), "i4"), **IPU)

# More values than either file has registers live round a loop, and across its barriers.
COUNT = 16
names = [f"%{kind}{n}" for kind in "if" for n in range(COUNT)]
types = ["i32"] * COUNT + ["f32"] * COUNT
steps = "\n".join(
    f"""%next_i{n} = arith.addi %i{(n + 1) % COUNT}, %i{(n + 5) % COUNT} : i32
        %next_f{n} = arith.subf %f{(n + 3) % COUNT}, {"%sum" if n == 0 else f"%f{n}"} : f32"""
    for n in range(COUNT)
)


def for_each_value(text):
    return "\n".join(
        text.format(n=n, at=n % COUNT, T=T, m=f"%{T}s, memref<{COUNT}x{T}>".split(", "))
        for n, T in enumerate(types)
    )


for reduction in ("arith.addf %f0, %f1 : f32", "tile.reduce add %t axis 0 : tensor<24xf32> -> f32"):
    Program(f"""func.func @f(%i32s: memref<{COUNT}xi32>, %f32s: memref<{COUNT}xf32>, %trips: index) {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      tile.launch (%p) in (%c1) {{
        {for_each_value("%at{n} = arith.constant {at} : index")}
        {for_each_value("%first{n} = tile.load {m[0]}[%at{n}] : {m[1]} -> {T}")}
        %last:{len(names)} = scf.for %k = %c0 to %trips step %c1
            iter_args({", ".join(f"{name} = %first{n}" for n, name in enumerate(names))})
            -> ({", ".join(types)}) {{
          %t = tile.load %f32s[%k] : memref<{COUNT}xf32> -> tensor<24xf32>
          %sum = {reduction}
          {steps}
          scf.yield {", ".join(f"%next_{name[1:]}" for name in names)} : {", ".join(types)}
        }}
        {for_each_value("tile.store %last#{n}, {m[0]}[%at{n}] : {T}, {m[1]}")}
      }}
      return
    }}""").compare(x[:COUNT].copy(), rng.integers(-9, 9, COUNT).astype("f4"), 5, **IPU)

# More trips than `rpt` can count, and counters that need two words.
count = Program("""
func.func @f(%out: memref<i64>, %from: index, %to: index) {
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i64
  %limit = arith.constant 70000 : index
  tile.launch (%p) in (%c1) {
    %many = scf.for %k = %c1 to %limit step %c1 iter_args(%a = %zero) -> i64 {
      %wide = arith.index_cast %k : index to i64
      %b = arith.addi %a, %wide : i64
      scf.yield %b : i64
    }
    %far = scf.for %k = %from to %to step %c1 iter_args(%a = %many) -> i64 {
      %wide = arith.index_cast %k : index to i64
      %b = arith.addi %a, %wide : i64
      scf.yield %b : i64
    }
    tile.store %far, %out[] : i64, memref<i64>
  }
  return
}""")
result = count.run(np.zeros((), "i8"), 2**32 - 2, 2**32 + 2, target="ipu2")
result.expect(0, sum(range(70000)) + sum(range(2**32 - 2, 2**32 + 2)))

# Each version, with rows that end within a word and within a pair. Nothing else may change.
apply = Program(EXAMPLES / "layernorm_apply.mlir")
for width, offset in ((1152, 0), (1152, 2), (50, 0), (8, 0), (1, 0), (1027, 1)):
    x, y = rng.standard_normal((2, 2, width)).astype("f2")
    scale, bias = rng.standard_normal((2, width)).astype("f2")
    moments = rng.uniform(1, width + 1, (2, 3, 2)).astype("f4")
    apply.compare(At(x, offset), scale, bias, moments, At(y, offset), ulps=1, **IPU)
