# REQUIRES: llvm-14
# RUN: %python %s
# Runs what only AIR has to spell another way.
import re
import subprocess

import numpy as np
from mathops import binary, check, unary
from tiletest import At, Program, from_bf16, to_bf16

BOTH = ["reference", "apple"]
rng = np.random.default_rng(0)


def get_air(source):
    command = ["tile-compile", "-", "--target=apple"]
    air = subprocess.check_output(command, input=source, text=True)
    subprocess.run(["llvm-as-14", "--disable-output"], input=air, text=True, check=True)
    return air


def write(parameters, body):
    return f"""func.func @f({parameters}) {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      tile.launch (%i) in (%c1) threads(32) {{
        {body}
      }}
      return
    }}"""


def check_scalars_share_a_slot():
    types = ["i8", "i64", "f16", "i1", "f32", "i16"] * 6
    parameters, body = ["%out: memref<36xf32>"], ""
    for n, type in enumerate(types):
        parameters.append(f"%s{n}: {type}")
        convert = {"f16": "extf", "f32": "bitcast"}.get(type, "uitofp")
        body += f"""
        %at{n} = arith.constant {n} : index
        %f{n} = arith.{convert} %s{n} : {type} to f32
        tile.store %f{n}, %out[%at{n}] : f32, memref<36xf32>"""
    source = write(", ".join(parameters), body)
    air = get_air(source)
    assert "tile_set_bytes(encoder, 1, &(struct { int8_t m0; int64_t m1; _Float16 m2; bool" in air
    assert '!{i32 0, i32 1, i32 0, !"char", !"m0", i32 8, i32 8, i32 0, !"long", !"m1",' in air
    values = [n % 4 == 3 if type == "i1" else n for n, type in enumerate(types)]
    Program(source).run(np.zeros(36, np.float32), *values, target="apple").expect(0, values)


def check_tables_booleans_and_wide_accesses():
    flags, table = rng.integers(0, 2, 512).astype(bool), rng.integers(-99, 99, 512)
    source = write(
        "%bytes: memref<512xi8>, %flags: memref<512xi1>",
        f"""%table = arith.constant dense<{table.tolist()}> : tensor<512xi8>
        %mask = arith.constant dense<{str(flags.tolist()).lower()}> : tensor<512xi1>
        %x = tile.load %bytes[%c0] : memref<512xi8> -> tensor<512xi8>
        %given = tile.load %flags[%c0] : memref<512xi1> -> tensor<512xi1>
        %both = arith.xori %given, %mask : tensor<512xi1>
        %y = arith.select %both, %x, %table : tensor<512xi1>, tensor<512xi8>
        tile.store %y, %bytes[%c0] : tensor<512xi8>, memref<512xi8>
        tile.store %both, %flags[%c0] : tensor<512xi1>, memref<512xi1>""",
    )
    air = get_air(source)
    assert air.count("addrspace(2) constant [512 x i8]") >= 2
    x, given = rng.integers(-99, 99, 512, np.int8), rng.integers(0, 2, 512).astype(bool)
    for offset in (0, 3):
        Program(source).compare(At(x, offset), given, targets=BOTH)

    copy = write(
        "%x: memref<512xi8>",
        """%t = tile.load %x[%c0] : memref<512xi8> -> tensor<512xi8>
        %twice = arith.addi %t, %t : tensor<512xi8>
        tile.store %twice, %x[%c0] : tensor<512xi8>, memref<512xi8>""",
    )
    assert "load <4 x i32>, <4 x i32> addrspace(1)*" in get_air(copy)
    Program(copy).compare(x, targets=BOTH)


def check_ordered_and_unordered_accesses():
    """The emulator takes every access for coherent, so only the text shows that they are."""
    source = write(
        "%from: memref<64xf16>, %to: memref<64xf16>, %flags: memref<3xi8>",
        """%x = tile.load %from[%c0] : memref<64xf16> -> tensor<64xf16>
        %one = arith.constant 1 : i8
        %old = tile.atomic add ORDER %one, %flags[%c1] : i8, memref<3xi8>[index]
        %y = tile.load %to[%c0] : memref<64xf16> -> tensor<64xf16>
        %at = arith.fptosi %y : tensor<64xf16> to tensor<64xi32>
        tile.scatter %x, %to[%at] : tensor<64xf16>, memref<64xf16>[tensor<64xi32>]""",
    )
    relaxed, ordered = (get_air(source.replace("ORDER", x)) for x in ("relaxed", "acq_rel"))
    assert "store volatile half" in relaxed and "coherent" not in relaxed
    fast = ordered[ordered.index("define void @f(") :].split("\n}")[0]
    assert fast.count("call void @air.atomic.fence(i32 1, i32 5, i32 2)") >= 2
    assert "@air.load.device_coherent.i16.p1i16(i16 addrspace(1)*" in fast
    assert "@air.store.device_coherent.volatile.i16.p1i16(" in fast
    assert len(re.findall(r"= load .*addrspace\(1\)|store .*addrspace\(1\)", fast)) == 1
    x, at = np.arange(64, dtype="f2"), rng.permutation(64).astype("f2")
    flags = At(np.int8([7, 8, 9]), 1)
    Program(source.replace("ORDER", "acq_rel")).compare(x, at, flags, targets=BOTH)


def check_subnormals_flush():
    def double(element, x):
        type = f"memref<1x{element}>"
        body = f"""%x = tile.load %m[%c0] : {type} -> {element}
            %y = arith.addf %x, %x : {element}
            tile.store %y, %m[%c0] : {element}, {type}"""
        return Program(write(f"%m: {type}", body)).run(x, target="apple")[0]

    assert double("f32", np.float32([1e-40])) == 0
    assert from_bf16(double("bf16", to_bf16([1e-39]))) == 0
    assert double("f16", np.float16([2**-24])) == 2**-23


check_scalars_share_a_slot()
check_tables_booleans_and_wide_accesses()
check_ordered_and_unordered_accesses()
check_subnormals_flush()
METAL = unary("acos acosh asin asinh cos cosh sin sinh")
METAL += unary("atan atanh tan", "fastmath<afn>")
METAL += ["math.atan2 %x, %y fastmath<afn> : {T}"]
EXPANDED = unary("atan atanh cbrt erfc expm1 log1p tan") + binary("math", "atan2 powf")
check(METAL + EXPANDED, "f32", ulps=4, scalars=True, targets=["apple"])
check(binary("arith", "remf") + unary("sin log1p"), "f16", ulps=1, targets=["apple"])
