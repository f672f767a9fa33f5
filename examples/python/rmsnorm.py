"""RMSNorm, one row per program. A whole row is a tile, so each width gets code of its own."""

import mlir_tile as tile


@tile.kernel(fastmath=True)
def rmsnorm(x: tile.Array, weight: tile.Array, y: tile.Array, eps: float) -> None:
    assert y.shape == x.shape, "y must have the shape of x"
    for row in tile.grid(len(x), threads=256):
        v, w = x[row].astype(tile.f32), weight[:]
        y[row] = v * tile.rsqrt((v * v).mean() + eps) * w
