# RUN: %python %s
"""Literals of every type reach the kernel."""

import numpy as np
from elementwise import DTYPES
from tiletest import Program, to_bf16

CASES = [
    ("i1", "true", True),
    ("i1", "0", False),
    ("i8", "-128", -128),
    ("i8", "255", -1),
    ("i16", "0x7fff", 32767),
    ("i32", "+010", 10),
    ("i64", "-9223372036854775808", -(2**63)),
    ("index", "-3", -3),
    ("f16", "65504", 65504),
    ("f16", "-inf", -np.inf),
    ("bf16", "0.1", to_bf16(0.1)),
    ("f32", "1e-5", np.float32(1e-5)),
    ("f32", "nan", np.nan),
    ("f64", "-.1", -0.1),
]
signature = ", ".join(f"%m{i}: memref<{t}>, %s{i}: {t}" for i, (t, _, _) in enumerate(CASES))
stores = "\n".join(
    f"tile.store %s{i}, %m{i}[] : {t}, memref<{t}>" for i, (t, _, _) in enumerate(CASES)
)
program = Program(f"""func.func @f({signature}) {{
  %c1 = arith.constant 1 : index
  tile.launch (%id) in (%c1) {{ {stores} }}
  return
}}""")
arguments = [argument for t, text, _ in CASES for argument in (np.full((), 7, DTYPES[t]), text)]
for result in program.run_everywhere(*arguments):
    for i, (_, text, expected) in enumerate(CASES):
        result.expect(2 * i, expected, what=text)
