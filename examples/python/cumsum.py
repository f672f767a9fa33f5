"""Running sums along rows, one row per program."""

import mlir_tile as tile


@tile.kernel
def cumsum(x: tile.Array, y: tile.Array) -> None:
    assert y.shape == x.shape, "y must have the shape of x"
    for row in tile.grid(len(x), threads=128):
        y[row] = x[row].cumsum()


@tile.kernel
def cumsum_chunked(x: tile.Array, y: tile.Array, *, BLOCK: int = 1024) -> None:
    """For rows that are too long for registers; one compilation serves every width."""
    assert y.shape == x.shape, "y must have the shape of x"
    for row in tile.grid(len(x), threads=128):
        carry = 0
        for part in tile.blocks(x.shape[1], BLOCK):
            sums = carry + x[row, part].cumsum()
            y[row, part] = sums
            carry = sums[-1]
