"""Builds one program that applies many elementwise ops to the same operands."""

import numpy as np
from tiletest import Program

DTYPES = {
    "i1": np.bool_,
    "i8": np.int8,
    "i16": np.int16,
    "i32": np.int32,
    "i64": np.int64,
    "index": np.int64,
    "f16": np.float16,
    "bf16": np.uint16,
    "f32": np.float32,
    "f64": np.float64,
}


def apply_ops(ops, operands, *, scalars=False, target="reference", variant=None):
    """Returns the result of each op, by its text.

    `operands` maps names to (element type, array), and `ops` maps the text of an op to its result's
    element type. In that text, `$T` is a tile of T, or T itself with `scalars`. A text that ends in
    `#N` asks for the Nth of two results.
    """
    (count,) = {len(array) for _, array in operands.values()}
    width = 1 if scalars else count

    def shaped(element):
        return element if scalars else f"tensor<{width}x{element}>"

    signature, body = [], []
    for name, (element, _) in operands.items():
        signature.append(f"%{name}s: memref<?x{element}>")
        body.append(f"%{name} = tile.load %{name}s[%i] : memref<?x{element}> -> {shaped(element)}")
    for number, (text, element) in enumerate(ops.items()):
        text, _, which = text.partition("#")
        for known in sorted(DTYPES, key=len, reverse=True):
            text = text.replace(f"${known}", shaped(known))
        signature.append(f"%out{number}: memref<?x{element}>")
        body.append(f"%r{number}{':2' if which else ''} = {text}")
        body.append(
            f"tile.store %r{number}#{which or 0}, %out{number}[%i] : {shaped(element)}, memref<?x{element}>"
        )
    lines = "\n".join(body)
    program = Program(f"""func.func @ops({", ".join(signature)}) {{
      %programs = arith.constant {count // width} : index
      tile.launch (%i) in (%programs) {{
        {lines}
      }}
      return
    }}""")
    inputs = [array.copy() for _, array in operands.values()]
    outputs = [np.zeros(count, DTYPES[element]) for element in ops.values()]
    result = program.run(*inputs, *outputs, target=target, variant=variant)
    return {text: result[len(inputs) + number] for number, text in enumerate(ops)}
