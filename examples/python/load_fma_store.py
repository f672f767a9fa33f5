"""y = a * b + c, a row to each program. Compare the reports under different occupancy goals."""

import mlir_tile as tile
from mlir_tile import Array


@tile.kernel
def load_fma_store(a: Array, b: Array, c: Array, y: Array, *, OCCUPANCY: str | None = None) -> None:
    assert a.shape == b.shape == c.shape == y.shape, "all four arrays must have one shape"
    for row in tile.grid(len(y), threads=256, occupancy=OCCUPANCY):
        for part in tile.blocks(y.shape[1], 1024):
            y[row, part] = tile.fma(a[row, part], b[row, part], c[row, part])
