"""LayerNorm, one row per program. The variance comes from centred values, which do not cancel."""

import mlir_tile as tile
from mlir_tile import Array


@tile.kernel(fastmath=True)
def layernorm(x: Array, scale: Array, bias: Array, y: Array, eps: float) -> None:
    assert y.shape == x.shape, "y must have the shape of x"
    for row in tile.grid(len(x), threads=256):
        v, g, b = x[row].astype(tile.f32), scale[:], bias[:]
        centred = v - v.mean()
        y[row] = centred * tile.rsqrt((centred**2).mean() + eps) * g + b
