# RUN: %python %s
"""Views and allocations, against NumPy's views."""

import numpy as np
from tiletest import Program

REFERENCE = {"targets": ["reference"]}
x = np.arange(1, 25, dtype=np.int32).reshape(4, 6)


def any_layout(rank):
    return f"memref<{'?x' * rank}i32, strided<[{', '.join('?' * rank)}], offset: ?>>"


class View:
    """`ops` make %v, of type `t`, from %x and the index arguments that `names` lists."""

    def __init__(self, names, ops, t):
        self.rank = t.split("i32")[0].count("x")
        zeros, block = ", ".join(["%c0"] * self.rank), "30x" * self.rank + "i32"
        self.program = Program(f"""!any = {any_layout(2)}
          func.func @f(%x: !any, %y: memref<{block}>{"".join(f", %{n}: index" for n in names)}) {{
            {ops}
            %c0 = arith.constant 0 : index
            %c1 = arith.constant 1 : index
            tile.launch (%id) in (%c1) {{
              %block = tile.load %v[{zeros}] : {t} -> tensor<{block}>
              tile.store %block, %y[{zeros}] : tensor<{block}>, memref<{block}>
            }}
            return
          }}""")
        self.y = np.zeros((30,) * self.rank, np.int32)

    def gives(self, expected, *arguments, source=x):
        padded = np.pad(expected, [(0, 30 - size) for size in expected.shape])
        self.program.run(source, self.y, *arguments).expect(1, padded, what=arguments)

    def fails(self, *arguments, source=x):
        self.program.expect_error("program.mlir:3:18: ", source, self.y, *arguments, **REFERENCE)


subview = View(
    "ijmnst", "%v = memref.subview %x[%i, %j] [%m, %n] [%s, %t] : !any to !any", any_layout(2)
)
subview.gives(x[1:3, 0:6:2], 1, 0, 2, 3, 1, 2)
subview.gives(x[::-1, 4::-2], 3, 4, 4, 3, -1, -2)
subview.gives(x[[2, 2, 2], 5:], 2, 5, 3, 1, 0, 2**62)
subview.gives(x[4:, 6:], 4, 6, 0, 0, 1, 1)
subview.fails(5, 0, 0, 1, 1, 1)
subview.fails(-1, 0, 2, 1, 1, 1)
subview.fails(0, 0, 1, 4, 1, 2)
subview.fails(2, 0, 4, 1, -1, 1)
subview.fails(0, 0, -1, 1, 1, 1)
subview.fails(0, 0, 5, 1, 2**62, 1)  # The last row wraps to 0 in 64 bits.

column = View(
    "jm", f"%v = memref.subview %x[0, %j] [%m, 1] [1, 1] : !any to {any_layout(1)}", any_layout(1)
)
column.gives(x[:3, 2], 2, 3)
column.fails(6, 3)

View("", "%v = memref.transpose %x (i, j) -> (j, i) : !any to !any", any_layout(2)).gives(x.T)

for t in ("memref<4x?xi32>", "memref<?x6xi32, strided<[6, 1]>>"):
    cast = View("", f"%v = memref.cast %x : !any to {t}", t)
    cast.gives(x)
    cast.fails(source=x.reshape(6, 4))
    cast.fails(source=np.asfortranarray(x))

expand = View(
    "abc",
    f"%v = memref.expand_shape %x [[0], [1, 2]] output_shape [%a, %b, %c] : !any into {any_layout(3)}",
    any_layout(3),
)
expand.gives(x.reshape(4, 2, 3), 4, 2, 3, source=np.asfortranarray(x))
expand.fails(4, 2, 2)
expand.fails(3, 2, 3)
expand.fails(4, -2, -3)
expand.fails(4, 2**62 + 3, 2**62 + 2 + 2**61)

collapse = View(
    "", f"%v = memref.collapse_shape %x [[0, 1]] : !any into {any_layout(1)}", any_layout(1)
)
collapse.gives(x.ravel())
collapse.gives(x[:0].ravel(), source=x[:0])
collapse.fails(source=np.asfortranarray(x))
View(
    "n",
    f"""%s = memref.subview %x[0, 1] [4, %n] [1, 1] : !any to memref<4x?xi32, strided<[?, ?], offset: ?>>
    %v = memref.collapse_shape %s [[0, 1]] : memref<4x?xi32, strided<[?, ?], offset: ?>> into {any_layout(1)}""",
    any_layout(1),
).gives(x[:, 1], 1)

scratch = Program("""func.func @f(%y: memref<3xindex>, %rows: index) {
  %m = memref.alloc(%rows) : memref<?x3xindex>
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  tile.launch (%i) in (%rows) {
    %size = memref.dim %m, %c0 : memref<?x3xindex>
    %row = tile.broadcast %size : index -> tensor<3xindex>
    tile.store %row, %m[%i, %c0] : tensor<3xindex>, memref<?x3xindex>
  }
  tile.launch (%i) in (%c1) {
    %all = tile.load %m[%c0, %c0] : memref<?x3xindex> -> tensor<8x3xindex>
    %sums = tile.reduce add %all axis 0 : tensor<8x3xindex> -> tensor<3xindex>
    tile.store %sums, %y[%c0] : tensor<3xindex>, memref<3xindex>
  }
  memref.dealloc %m : memref<?x3xindex>
  return
}""")
y = np.ones(3, np.int64)
scratch.run(y, 5).expect(0, [25] * 3)
scratch.run(y, 0).expect(0, [0] * 3)
for rows in (-1, 2**62):
    scratch.expect_error("program.mlir:2:8: ", y, rows, **REFERENCE)
