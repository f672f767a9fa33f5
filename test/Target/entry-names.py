# RUN: rm -rf %t && mkdir %t && cd %t && %python %s %S/MSL/Inputs
# An entry may share its name with a keyword, register or function of a target, or is refused.
import re
import shutil
import subprocess
import sys

import mlir_tile
import numpy as np
from targets import TARGETS

NAMES = """add exit generic vprintf f f_ g_param_0 v0 vcc max true null nan y _end main kernel half
metal uint tileKernel tile memcpy exp class params""".split()  # noqa: SIM905


def write_program(names):
    return "".join(
        f"""func.func @{name}(%x: memref<1xi32>) {{
          %one = arith.constant 1 : index
          %number = arith.constant {number} : i32
          tile.launch (%i) in (%one) {{ tile.store %number, %x[%i] : i32, memref<1xi32> }}
          return
        }}\n"""
        for number, name in enumerate(names, 1)
    )


def emit(target, kind, names=NAMES):
    command = ["tile-compile", "-", f"--target={target}", f"--emit={kind}"]
    return subprocess.run(command, input=write_program(names).encode(), capture_output=True)


def inspect(target, kind, *command):
    done = emit(target, kind)
    assert (done.returncode, done.stderr) == (0, b""), done
    return subprocess.check_output(command, input=done.stdout).decode()


for target in TARGETS:
    module = mlir_tile.compile(write_program(NAMES), target, emulate=True, cache=False)
    for number, name in enumerate(NAMES, 1):
        x = np.zeros(1, np.int32)
        module[name](x)
        assert x[0] == number, (target, name)

for target, kind in [("gfx942", "hsaco")] + [("sm_90", "cubin")] * bool(shutil.which("ptxas")):
    symbols = inspect(target, kind, "llvm-readelf", "--symbols", "-")
    assert set(re.findall(r"FUNC +GLOBAL .* (\w+)\n", symbols)) == set(NAMES), symbols
inspect("apple", "air", "llvm-as", "--disable-output")
inspect(
    "apple", "msl", "clang++", "-std=c++20", "-w", "-fsyntax-only", f"-I{sys.argv[1]}", "-xc++", "-"
)

for target, kind, names in [
    ("sm_90", "ptx", ["A7", "WARP_SZ", "function_name", "inlined_at", "f_param_0"]),
    ("gfx942", "amdgcn", ["_DYNAMIC", "_GLOBAL_OFFSET_TABLE_"]),
]:
    for name in names:
        done = emit(target, kind, [name, "f"])
        message = rf"<stdin>:4:11: error: '{name}' cannot name .* kernel; .* reserves it"
        assert done.returncode == 1 and re.match(message, done.stderr.decode()), done
