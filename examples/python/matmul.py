"""c = a @ b, summed in f32. Loads pad with zero, which adds nothing, so any sizes are right."""

import mlir_tile as tile
from mlir_tile import Array


@tile.kernel
def matmul(a: Array, b: Array, c: Array, *, M: int = 128, N: int = 256, K: int = 64) -> None:
    assert len(b) == a.shape[1] and c.shape == (len(a), b.shape[1]), "the shapes do not fit"
    for columns, rows in tile.grid(b.shape[1], len(a), block=(N, M)):
        total = tile.zeros((M, N), tile.f32)
        for inner in tile.blocks(a.shape[1], K):
            total += a[rows, inner] @ b[inner, columns]
        c[rows, columns] = total
