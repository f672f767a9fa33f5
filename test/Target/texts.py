# RUN: rm -rf %t && mkdir %t && cd %t && %python %s %mock_hip %mock_metal
# Messages, prints and the names in locations arrive unchanged, whatever is in them.
import os
import re
import subprocess
import sys
from pathlib import Path

import mlir_tile
import numpy as np
from targets import TARGETS

HIP, METAL = sys.argv[1:]
TEXT = (
    "MARK \"q\" '\\n' */ /* // ??/ ??= %s %n ${0} `;# é漢 \t\r\n\x1b[0m\x017".encode() + b"\xff\\"
)
WITH_NUL = TEXT + b"\0 and more"


def write_program(text):
    def quote(text):
        return '"' + "".join(f"\\{byte:02X}" for byte in text) + '"'

    here = f"loc({quote(text)}:3:4)"
    format = text.replace(b"{", b"{{").replace(b"}", b"}}")
    return f"""func.func @say(%n: i32 loc({quote(text)}),
                              %x: memref<0xi32> {{user.note = {quote(text)}}}) {{
      %one = arith.constant 1 : index
      %c1 = arith.constant 1 : i32
      %c2 = arith.constant 2 : i32
      %host = arith.cmpi ne, %n, %c1 : i32
      cf.assert %host, {quote(b"host " + text)} {here}
      tile.launch (%i) in (%one) {{
        tile.print {quote(format + b"{}")}, %n : i32
        %device = arith.cmpi ne, %n, %c2 : i32
        cf.assert %device, {quote(b"device " + text)} {here}
      }} {here}
      return
    }} {here}"""


def run(*command, **keywords):
    return subprocess.run(command, capture_output=True, **keywords)


def check(*command, **keywords):
    done = run(*command, **keywords)
    assert (done.returncode, done.stderr) == (0, b""), done
    return done.stdout


def locate(side, text):
    return text + b":3:4: " + side + b" " + text


Path("nul.mlir").write_text(write_program(WITH_NUL))
np.save("x.npy", np.zeros(0, np.int32))
for target in TARGETS:
    for n, side, printed in (1, b"host", b""), (2, b"device", WITH_NUL + b"2\n"):
        done = run("tile-run", "nul.mlir", f"--target={target}", "--emulate", "--", str(n), "x.npy")
        assert done.returncode == 1 and done.stdout == printed, (target, done)
        assert side + b" " + WITH_NUL in done.stderr, (target, done)
        assert WITH_NUL + b":3:4: " in done.stderr, (target, done)

# Python spells a byte that is not UTF-8 as an escape.
for target in "reference", "sm_90":
    module = mlir_tile.compile(Path("nul.mlir"), target, emulate=True, cache=False)
    assert module.say.arguments[0].name == WITH_NUL.decode(errors="backslashreplace")
    for n, side in (1, b"host"), (2, b"device"):
        try:
            module.say(n, np.zeros(0, np.int32))
        except mlir_tile.KernelAssertionError as error:
            assert str(error) == locate(side, WITH_NUL).decode(errors="backslashreplace"), error
        else:
            raise AssertionError(f"no failure on the {side} of {target}")
try:
    mlir_tile.compile(
        write_program(WITH_NUL).replace("%one)", "%one) threads(2048)"),
        "sm_90",
        emulate=True,
        cache=False,
    )
except mlir_tile.CompileError as error:
    assert str(error).startswith(WITH_NUL.decode(errors="backslashreplace") + ":3:4: "), error
else:
    raise AssertionError("too many threads were accepted")


def emit(target, kind, *flags):
    return check("tile-compile", "text.mlir", f"--target={target}", f"--emit={kind}", *flags)


# A C string ends at a NUL. Device code holds only the number of each text.
Path("text.mlir").write_text(write_program(TEXT))
for target, kind in (
    ("sm_90", "ptx"),
    ("gfx942", "amdgcn"),
    ("vulkan", "spirv"),
    ("ipu2", "ipu-asm"),
):
    assert b"MARK" not in emit(target, kind), kind

CC = ["clang", "-std=c99", "-Wall", "-Werror", "-Wno-unused", "-fuse-ld=lld", "-xc", "-"]
emit("gfx942", "library", "-o", "libsay.so")
emit("gfx942", "llvm", "-o", "kernels.ll")
CLIENT = b"""#include "libsay.h"
#include <stdio.h>
int main(void) {
  for (int n = 1; n <= 2; ++n)
    if (say(NULL, n, NULL) || say_status(NULL))
      puts(say_message());
}"""
check(*CC, "-I.", "-L.", "-lsay", input=CLIENT)
settings = {"LD_LIBRARY_PATH": f".:{HIP}", "TILE_MOCK_KERNELS": "kernels.ll"}
lines = locate(b"host", TEXT), TEXT + b"2", locate(b"device", TEXT), b""
assert check("./a.out", env=os.environ | settings) == b"\n".join(lines)

# Apple's files start with a C header in comments, which no text may leave.
air, msl = emit("apple", "air"), emit("apple", "msl")
Path("air.ll").write_bytes(air)
CLIENT = b"""
#include <stdio.h>
TileEncoder *host_open(const char *library);
int main(void) { fputs(launch_say(host_open("air.ll"), 1, 0), stdout); }"""
for code, prefix in (air, b"; "), (msl, b"//! "):
    assert code.isascii() and b"\r" not in code
    assert all(line.startswith(prefix) for line in code.split(b"\n") if b"MARK" in line)
    header = b"\n".join(re.findall(b"^" + prefix + b"(.*)", code, re.MULTILINE))
    check(*CC, f"-L{METAL}", f"-Wl,-rpath,{METAL}", "-lmetal", input=header + CLIENT)
    assert check("./a.out") == locate(b"host", TEXT)
