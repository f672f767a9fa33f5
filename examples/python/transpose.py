"""y = the transpose of x. The compiler takes each tile through shared memory."""

import mlir_tile as tile


@tile.kernel
def transpose(x: tile.Array, y: tile.Array, *, BLOCK: int = 64) -> None:
    assert y.shape == x.shape[::-1], "y must have the transposed shape of x"
    for rows, columns in tile.grid(*x.shape, block=BLOCK, threads=256):
        y[columns, rows] = x[rows, columns].T
