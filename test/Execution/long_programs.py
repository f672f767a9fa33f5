# RUN: %python %s
# Programs so long that the compiler takes short cuts still give the right results.

import numpy as np
from tiletest import TARGETS, Program

# Code generation takes most of the time, so one chip stands for each LLVM back end.
CHIPS = [target for target in TARGETS if target in ("reference", "sm_90", "gfx942")]
MEMREF, TILE = "memref<?xi32>", "tensor<500xi32>"
rng = np.random.default_rng(0)


def numbers(count):
    return rng.integers(-1000, 1000, count, dtype=np.int32)


def guarded_accesses(steps):
    """Thousands of ops in one branch, and more than a thousand blocks."""
    body = "".join(
        f"""%at{i} = arith.constant {500 * i} : index
        %y{i} = tile.load %in[%at{i}] : {MEMREF} -> {TILE}
        %x{i + 1} = arith.addi %x{i}, %y{i} : {TILE}
        tile.store %x{i + 1}, %out[%at{i}] : {TILE}, {MEMREF}
        """
        for i in range(steps)
    )
    program = Program(f"""func.func @f(%in: {MEMREF}, %out: {MEMREF}, %n: index) {{
      tile.launch (%id) in (%n) threads(128) {{
        %x0 = arith.constant dense<0> : {TILE}
        %first = arith.cmpi ne, %id, %n : index
        scf.if %first {{ {body} }}
      }}
      return
    }}""")
    x = numbers(500 * steps)
    sums = x.reshape(steps, 500).cumsum(0).ravel()[:-7]
    options = "versions=general propagate-bounds=false"
    for result in program.run_everywhere(
        x, np.zeros_like(x[:-7]), 1, targets=CHIPS, options=options
    ):
        result.expect(1, sums)


def many_assertions(count):
    """The launch does not know those in the middle, which still hold."""
    checks = "".join(
        f"""%k{i} = arith.constant {i} : index
        %ok{i} = arith.cmpi ne, %at, %k{i} : index
        cf.assert %ok{i}, "at is {i}."
        """
        for i in range(count)
    )
    program = Program(f"""func.func @f(%out: {MEMREF}, %at: index) {{
      {checks}
      tile.launch (%id) in (%k1) {{
        %x = tile.iota : {TILE}
        tile.store %x, %out[%at] : {TILE}, {MEMREF}
      }}
      return
    }}""")
    out = np.zeros(count + 20, np.int32)
    for result in program.run_everywhere(out, count, targets=CHIPS):
        result.expect(0, np.r_[out[:count], :20])
    for at in (0, count // 2, count - 1):
        program.expect_error(f"at is {at}.", out, at, targets=CHIPS[:2])


def many_buffers(count):
    """The host does not test whether so many overlap. Each is moved along by one."""
    memref, tile = "memref<129xi32>", "tensor<128xi32>"
    body = "".join(
        f"""%x{i} = tile.load %m{i}[%c0] : {memref} -> {tile}
        tile.store %x{i}, %m{i + 1}[%c1] : {tile}, {memref}
        """
        for i in range(count - 1)
    )
    Program(f"""func.func @f({", ".join(f"%m{i}: {memref}" for i in range(count))}) {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      tile.launch (%id) in (%c1) threads(128) {{ {body} }}
      return
    }}""").compare(*([numbers(129), numbers(129)] * count)[:count], targets=CHIPS)


def many_parts(count):
    """They are joined in groups, the last of which has one part."""
    columns = [1 + i % 3 for i in range(count)]
    starts, memref = np.cumsum([0, *columns]), "memref<2x?xi32>"
    types, whole = [f"tensor<2x{n}xi32>" for n in columns], f"tensor<2x{starts[-1]}xi32>"
    loads = "".join(
        f"""%at{i} = arith.constant {starts[i]} : index
        %x{i} = tile.load %in[%id, %at{i}] : {memref} -> {types[i]}
        """
        for i in range(count)
    )
    program = Program(f"""func.func @f(%in: {memref}, %out: {memref}) {{
      %c1 = arith.constant 1 : index
      tile.launch (%id) in (%c1) threads(128) {{
        {loads}
        %y = tile.concatenate {", ".join(f"%x{i}" for i in range(count))} axis 1
            : {", ".join(types)} -> {whole}
        tile.store %y, %out[%id, %id] : {whole}, {memref}
      }}
      return
    }}""")
    x = numbers((2, starts[-1]))
    for result in program.run_everywhere(x, np.zeros_like(x), targets=CHIPS[:2]):
        result.expect(1, x)


guarded_accesses(80)
many_assertions(100)
many_buffers(65)
many_parts(65)
