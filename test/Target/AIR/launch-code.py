# RUN: rm -rf %t && mkdir %t && cd %t && %python %s %mock_metal
# Compiles the C that heads the AIR, and lets it drive the emulator: it must do as the program does.
import ctypes
import itertools
import subprocess
import sys
from pathlib import Path

import numpy as np
from tiletest import Program

MOCK = sys.argv[1]
I64, POINTER = ctypes.c_int64, ctypes.c_void_p


def compile_header(name, source):
    Path(f"{name}.mlir").write_text(source)
    command = f"tile-compile {name}.mlir --target=apple -o {name}.ll"
    command += f" && sed -n 's/^; //p' {name}.ll > {name}.h"
    subprocess.run(command, shell=True, check=True)
    return Path(f"{name}.h").read_text()


class Host:
    def __init__(self, name, source):
        self.program, self.name = Program(source), name
        Path(f"{name}.c").write_text(compile_header(name, source).replace("static inline ", ""))
        flags = "-shared -fPIC -fwrapv -Wall -Werror -Wno-unused -Wno-tautological-compare"
        flags += f" -lm -L{MOCK} -Wl,-rpath,{MOCK} -lmetal"
        subprocess.run(f"clang {name}.c -o {name}.so {flags}", shell=True, check=True)
        self.library = ctypes.CDLL(f"./{name}.so")
        self.library.host_open.restype = POINTER
        self.library.host_upload.restype = self.library.tile_get_global.restype = I64
        self.encoder = POINTER(self.library.host_open(f"{name}.ll".encode()))

    def download(self, address, array):
        data = POINTER(array.ctypes.data)
        self.library.host_download(self.encoder, data, I64(address), I64(array.nbytes))
        return array

    def launch(self, *arguments):
        """Returns the message and the arrays, all of whose sizes must be dynamic."""
        words, buffers = [], {}
        for number, x in enumerate(arguments):
            if not isinstance(x, np.ndarray):
                words.append(np.ctypeslib.as_ctypes_type(x.dtype)(x))
                continue
            data = POINTER(x.ctypes.data)
            buffers[number] = self.library.host_upload(self.encoder, data, I64(x.nbytes))
            words += map(I64, (buffers[number], *x.shape))
        function = self.library[f"launch_{self.name}"]
        function.restype = ctypes.c_char_p
        message = function(self.encoder, *words)
        return message, {n: self.download(at, arguments[n].copy()) for n, at in buffers.items()}

    def compare(self, *arguments):
        message, arrays = self.launch(*arguments)
        assert message is None, message
        reference = self.program.run(*arguments)
        for number, array in arrays.items():
            reference.expect(number, array, what=f"beside the launch code, for {arguments[1:]}")


CONTROL = r"""
!view = memref<?xi32, strided<[?], offset: ?>>
func.func private @add(%to: !view, %from: !view, %extra: i32) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %to, %c0 : !view
  tile.launch (%i) in (%n) {
    %x = tile.load %from[%i] : !view -> i32
    %y = arith.addi %x, %extra : i32
    %c999 = arith.constant 999 : i32
    %fine = arith.cmpi ne, %x, %c999 : i32
    cf.assert %fine, "on the device"
    tile.store %y, %to[%i] : i32, !view
  }
  return
}
func.func @control(%m: memref<?x?xi32>, %rounds: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %step = tile.param "step" default 3 : i32
  %few = arith.cmpi ule, %rounds, %c2 : index
  cf.assert %few, "\"too\" many??/\0A*/ \\"
  %rows = memref.dim %m, %c0 : memref<?x?xi32>
  %odd = arith.andi %rounds, %c1 : index
  %extent = memref.dim %m, %odd : memref<?x?xi32>
  %column = memref.subview %m[%c0, %c1] [%rows, 1] [1, 1] : memref<?x?xi32> to !view
  %new = memref.alloc(%rows) : memref<?xi32>
  %spare = memref.cast %new : memref<?xi32> to !view
  %last:2 = scf.for %i = %c0 to %rounds step %c1 iter_args(%a = %column, %b = %spare) -> (!view, !view) {
    func.call @add(%b, %a, %step) : (!view, !view, i32) -> ()
    scf.yield %b, %a : !view, !view
  }
  %halvings:2 = scf.while (%n = %extent, %count = %step) : (index, i32) -> (index, i32) {
    %more = arith.cmpi ugt, %n, %c1 : index
    scf.condition(%more) %n, %count : index, i32
  } do {
  ^bb0(%n: index, %count: i32):
    %half = arith.divui %n, %c2 : index
    %next = arith.addi %count, %step : i32
    scf.yield %half, %next : index, i32
  }
  %none = arith.cmpi eq, %rounds, %c0 : index
  %source = arith.select %none, %column, %last#0 : !view
  %target = scf.index_switch %rounds -> !view
  case 1 {
    %other = memref.subview %m[%c0, %c2] [%rows, 1] [1, 1] : memref<?x?xi32> to !view
    scf.yield %other : !view
  }
  default {
    scf.yield %column : !view
  }
  func.call @add(%target, %source, %halvings#1) : (!view, !view, i32) -> ()
  memref.dealloc %new : memref<?xi32>
  return
}"""


def check_control():
    host = Host("control", CONTROL)
    matrix = np.arange(27, dtype=np.int32).reshape(9, 3)
    for rounds in range(3):
        host.compare(matrix, np.int64(rounds))
    message, _ = host.launch(matrix, np.int64(3))
    assert message.endswith(b': "too" many??/\n*/ \\'), message

    host.launch(np.full((1, 3), 999, np.int32), np.int64(0))
    address = host.library.tile_get_global(host.encoder, b"tile__status", I64(4))
    (status,) = host.download(address, np.zeros(1, np.uint32))
    lines = Path("control.h").read_text().splitlines()
    assert any(f"{status:#x}" in line and "on the device" in line for line in lines), status


def write_scalar_ops(name, element, ops):
    """Each op, on %a and %b, gives the type after it; kernels store the results' bits."""
    body, chunk = [], 24
    for number, (op, type) in enumerate(ops):
        body.append(f"%r{number} = {op}")
        if type == "f32":
            # The sign of a NaN is unspecified.
            body.append(f"%nan{number} = arith.cmpf uno, %r{number}, %r{number} : f32")
            body.append(f"%s{number} = arith.select %nan{number}, %seven, %r{number} : f32")
            body.append(f"%b{number} = arith.bitcast %s{number} : f32 to i32")
            body.append(f"%w{number} = arith.extsi %b{number} : i32 to i64")
        else:
            cast = "bitcast" if type == "i64" else "extsi"
            body.append(f"%w{number} = arith.{cast} %r{number} : {type} to i64")
    for first in range(0, len(ops), chunk):
        body.append("tile.launch (%i) in (%one) {")
        for number in range(first, min(first + chunk, len(ops))):
            body.append(f"%at{number} = arith.constant {number} : index")
            body.append(f"tile.store %w{number}, %out[%at{number}] : i64, memref<?xi64>")
        body.append("}")
    lines = "\n".join(body)
    return f"""func.func @{name}(%out: memref<?xi64>, %a: {element}, %b: {element}) {{
      %one = arith.constant 1 : index
      %seven = arith.constant 7.0 : f32
      {lines}
      return
    }}"""


def check_scalars(element, dtype, ops, pairs):
    host = Host(f"on_{element}", write_scalar_ops(f"on_{element}", element, ops))
    for a, b in pairs:
        host.compare(np.zeros(len(ops), np.int64), dtype(a), dtype(b))


def list_integer_ops(type, names):
    ops = [(f"arith.{name} %a, %b : {type}", type) for name in names.split()]
    for predicate in INTEGER_TESTS.split():
        ops.append((f"arith.cmpi {predicate}, %a, %b : {type}", "i1"))
    ops += [(f"arith.{name} %a : {type} to f32", "f32") for name in ("sitofp", "uitofp")]
    if type != "i64":
        ops.append((f"arith.extui %a : {type} to i32", "i32"))
    return ops


TOTAL = "addi subi muli andi ori xori minsi maxsi minui maxui"
PARTIAL = " divsi divui remsi remui ceildivsi ceildivui floordivsi shli shrsi shrui"
INTEGER_TESTS = "eq ne slt sle sgt sge ult ule ugt uge"
FLOAT_TESTS = "oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno"
BINARY = "addf subf mulf divf remf minimumf maximumf"
UNARY = "absf ceil floor round roundeven sqrt trunc"
FLOAT_OPS = [
    *(f"arith.{name} %a, %b : f32" for name in BINARY.split()),
    *(f"math.{name} %a : f32" for name in UNARY.split()),
    "math.copysign %a, %b : f32",
    "arith.negf %a : f32",
    "math.fma %a, %b, %a : f32",
]

check_control()
check_scalars("i1", np.bool_, list_integer_ops("i1", TOTAL), itertools.product((0, 1), repeat=2))
for type, dtype in (("i8", np.int8), ("i64", np.int64)):
    ops = [*list_integer_ops(type, TOTAL + PARTIAL), (f"arith.trunci %a : {type} to i1", "i1")]
    ops += [(f"math.{name} %a : {type}", type) for name in ("absi", "ctlz", "cttz", "ctpop")]
    check_scalars(type, dtype, ops, [(-101, 7), (np.iinfo(dtype).max, 2), (6, 6)])
ops = [(op, "f32") for op in FLOAT_OPS]
ops += [(f"arith.cmpf {predicate}, %a, %b : f32", "i1") for predicate in FLOAT_TESTS.split()]
check_scalars("f32", np.float32, ops, [(2.5, -3), (-7.5, 1), (0.0, -0.0), (np.nan, 1)])

# What has no C keeps the header from compiling, but not the kernels.
header = compile_header("odd", write_scalar_ops("odd", "i8", [("math.ipowi %a, %b : i8", "i8")]))
assert '#error "no C is written for math.ipowi"' in header
