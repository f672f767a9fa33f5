# RUN: %python %s
# A param of each type has its default, or the value of a tuning file.
import numpy as np
from tiletest import Program, to_bf16

# The type, its dtype, the default and the tuned value.
NARROW = [
    ("i1", "?", True, False),
    ("i8", "i1", -128, 127),
    ("i16", "i2", 300, -300),
    ("i32", "i4", -1, 2**31 - 1),
    ("f16", "f2", 0.5, 0.1),
    ("bf16", "f4", -2.0, 0.1),
    ("f32", "f4", 1.5, 1e-40),
]
WIDE = [("i64", "i8", 2**62, 1 - 2**63), ("index", "i8", -7, 2**40), ("f64", "f8", 0.1, 3)]


def encode(type, dtype, value):
    return to_bf16([value]) if type == "bf16" else np.array([value], dtype)


for cases in (NARROW, WIDE):
    buffers = ", ".join(f"%m_{type}: memref<1x{type}>" for type, *_ in cases)
    params = stores = ""
    for type, _, default, _ in cases:
        literal = "true" if type == "i1" else f"{default} : {type}"
        params += f'%p_{type} = tile.param "my.{type}" default {literal}\n'
        stores += f"tile.store %p_{type}, %m_{type}[%i] : {type}, memref<1x{type}>\n"
    program = Program(f"""func.func @f({buffers}) {{
      %c1 = arith.constant 1 : index
      {params}
      tile.launch (%i) in (%c1) {{ {stores} }}
      return
    }}""")
    arrays = [encode(type, dtype, 0) for type, dtype, *_ in cases]
    for tuned in ({}, {f"my.{type}": value for type, *_, value in cases}):
        for result in program.run_everywhere(*arrays, params=tuned):
            for number, (type, dtype, default, value) in enumerate(cases):
                result.expect(number, encode(type, dtype, value if tuned else default), what=type)
