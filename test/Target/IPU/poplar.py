# RUN: rm -rf %t && mkdir %t && cd %t && %python %s %project/test/MockPoplar %build/test/mock-poplar
# The output compiles against our declarations of Poplar, whose graph runs on the simulator.
import subprocess
import sys
from pathlib import Path

import numpy as np
from tiletest import Program

headers, library = sys.argv[1:]

INTEGER_OPS = """addi subi muli divsi divui remsi remui ceildivsi ceildivui floordivsi andi ori xori
shli shrsi shrui minsi maxsi minui maxui"""
FLOAT_OPS = "addf subf mulf divf remf minnumf maxnumf minimumf maximumf"
INTEGER_TESTS = "eq ne slt sle sgt sge ult ule ugt uge"
FLOAT_TESTS = "oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno"
# Host ops, by the op that makes their result an i32.
SCALARS = {
    "arith.extsi %r : i16 to i32": [
        *(f"arith.{op} %i, %j : i16" for op in INTEGER_OPS.split()),
        *(f"math.{op} %i : i16" for op in ("absi", "ctpop", "ctlz", "cttz")),
        "arith.fptosi %x : f32 to i16",
        "arith.bitcast %h : f16 to i16",
    ],
    "arith.extui %r : i1 to i32": [
        *(f"arith.cmpi {test}, %i, %j : i16" for test in INTEGER_TESTS.split()),
        *(f"arith.cmpf {test}, %x, %y : f32" for test in FLOAT_TESTS.split()),
    ],
    "arith.bitcast %r : f32 to i32": [
        *(f"arith.{op} %x, %y : f32" for op in FLOAT_OPS.split()),
        *(f"math.{op} %x : f32" for op in ("absf", "floor", "round", "roundeven")),
        "math.fma %x, %y, %x : f32",
        "arith.extf %hh : f16 to f32",
        "arith.sitofp %i : i16 to f32",
        "arith.uitofp %i : i16 to f32",
    ],
}
host, device = [], []
for widen, ops in SCALARS.items():
    for op in ops:
        n = len(device)
        host += [f"%r{n} = {op}", f"%w{n} = {widen.replace('%r', f'%r{n}')}"]
        host += [f"%c{n} = arith.constant {n} : index"]
        device += [f"tile.store %w{n}, %out[%c{n}] : i32, memref<?xi32>"]

SOURCE = f"""
func.func @scalars(%out: memref<?xi32>, %i: i16, %j: i16, %x: f32, %y: f32, %h: f16) {{
  %hh = arith.mulf %h, %h : f16
  {chr(10).join(host)}
  tile.launch (%p) in (%c1) {{
    {chr(10).join(device)}
  }}
  return
}}

// Adds each row's sum to its elements, through a temporary, for each bit of `bits`.
func.func @spread(%m: memref<?x?xi32, strided<[?, 1], offset: ?>>, %bits: index) {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c9 = arith.constant 9 : index
  %rows = memref.dim %m, %c0 : memref<?x?xi32, strided<[?, 1], offset: ?>>
  %few = arith.cmpi slt, %bits, %c9 : index
  cf.assert %few, "too \\"many\\"\\n??/ */ %s é\\\\"
  %sums = memref.alloc(%rows) : memref<?xi32>
  scf.while (%left = %bits) : (index) -> index {{
    %more = arith.cmpi sgt, %left, %c0 : index
    scf.condition(%more) %left : index
  }} do {{
  ^bb0(%left: index):
    tile.launch (%row) in (%rows) {{
      %t = tile.load %m[%row, %c0] : memref<?x?xi32, strided<[?, 1], offset: ?>> -> tensor<64xi32>
      %sum = tile.reduce add %t axis 0 : tensor<64xi32> -> i32
      %zero = arith.constant 0 : i32
      %fine = arith.cmpi sge, %sum, %zero : i32
      cf.assert %fine, "a sum is \\"negative\\"??/\\n"
      tile.store %sum, %sums[%row] : i32, memref<?xi32>
    }}
    tile.launch (%row) in (%rows) {{
      %t = tile.load %m[%row, %c0] : memref<?x?xi32, strided<[?, 1], offset: ?>> -> tensor<64xi32>
      %sum = tile.load %sums[%row] : memref<?xi32> -> i32
      %all = tile.broadcast %sum : i32 -> tensor<64xi32>
      %u = arith.addi %t, %all : tensor<64xi32>
      tile.store %u, %m[%row, %c0] : tensor<64xi32>, memref<?x?xi32, strided<[?, 1], offset: ?>>
    }}
    %next = arith.shrui %left, %c1 : index
    scf.yield %next : index
  }}
  memref.dealloc %sums : memref<?xi32>
  return
}}
"""

# Reads an array of 200 words, runs the entry that the arguments choose, and writes it back.
MAIN = """
#include "out.cpp"
#include <cstdio>
using namespace mlir::tile::ipu;

int main(int argc, char **argv) try {
  auto number = [&](int index) { return std::stod(argv[index]); };
  poplar::Graph graph(poplar::Target{3});
  GraphBuilder builder(graph, "out.cpp", "out.s");
  uint64_t array = builder.allocate(800);
  if (argc == 2)
    add_spread(builder, array + 4, 5, 37, 39, number(1));
  else
    add_scalars(builder, array, 200, number(1), number(2), number(3), number(4), number(5));
  for (auto *element : builder.getTensor(array).elements)
    element->value = std::getchar();
  builder.getProgram().run();
  for (auto *element : builder.getTensor(array).elements)
    std::putchar(element->value);
  std::vector<unsigned char> status;
  for (auto *element : builder.getStatus().elements)
    status.push_back(element->value);
  std::fputs(builder.findFailure(status).c_str(), stderr);
} catch (const std::runtime_error &error) {
  std::fputs(error.what(), stderr);
}
"""

Path("in.mlir").write_text(SOURCE)
Path("main.cpp").write_text(MAIN)
COMPILE = ["tile-compile", "in.mlir", "--target=ipu2"]
subprocess.run([*COMPILE, "--emit=poplar", "-o", "out.cpp"], check=True)
subprocess.run([*COMPILE, "--emit=ipu-asm", "-o", "out.s"], check=True)
CXX = ["clang++", "-std=c++17", "-Wall", "-Wextra", "-Werror", f"-I{headers}"]
subprocess.run([*CXX, "-D__POPC__", "-fsyntax-only", "out.cpp"], check=True)
subprocess.run([*CXX, "main.cpp", f"-L{library}", f"-Wl,-rpath,{library}", "-lpoplar"], check=True)


def run(array, *arguments):
    command = ["./a.out", *map(str, arguments)]
    done = subprocess.run(command, input=array.tobytes(), capture_output=True, check=True)
    return np.frombuffer(done.stdout, "i4"), done.stderr.decode()


array = np.arange(200, dtype="i4")
for i, j, x, y, h in ((-1234, 7, -2.5, 0.3, 1.337), (40, 3, 1e-40, np.nan, 3e-3)):
    h = np.float16(h)
    expected = Program(SOURCE, "scalars").run(array, i, j, x, y, h)[0]
    actual, error = run(array, i, j, x, y, h.view("u2"))
    both_nan = np.isnan(actual.view("f4")) & np.isnan(expected.view("f4")) & (expected > 0)
    wrong = np.flatnonzero((actual != expected) & ~both_nan)
    assert not error and not wrong.size, (error, [host[3 * n] for n in wrong])

expected = array.copy()
matrix = expected[1:196].reshape(5, 39)[:, :37]
for _ in range(3):
    matrix += matrix.sum(1, keepdims=True, dtype="i4")
actual, error = run(array, 5)
assert not error, error
np.testing.assert_array_equal(actual, expected)
assert run(-array, 1)[1].endswith(': a sum is "negative"??/\n')
assert run(array, 9)[1].endswith(': too "many"\n??/ */ %s é\\')

Path("in.mlir").write_text("func.func @class() { return }")
done = subprocess.run([*COMPILE, "--emit=poplar"], capture_output=True, text=True)
assert done.returncode == 1 and "in.mlir:1:1: error: @class cannot be a vertex" in done.stderr
