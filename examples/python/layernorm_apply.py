"""The second half of a LayerNorm whose rows are split into equal shards, of which x holds one.

moments[row, shard] is that shard's mean and its sum of squared deviations.
"""

import mlir_tile as tile
from mlir_tile import Array


@tile.kernel
def layernorm_apply(x: Array, scale: Array, bias: Array, moments: Array, y: Array) -> None:
    (rows, width), shards = x.shape, moments.shape[1]
    assert y.shape == x.shape, "y must have the shape of x"
    assert len(scale) == width and len(bias) == width, "scale and bias must be as wide as x"
    assert len(moments) == rows, "moments must have as many rows as x"
    assert moments.shape[2] == 2, "moments must hold pairs"
    w, p = float(width), float(shards)
    count = w * p
    for row in tile.grid(rows):
        total = spread = 0.0
        for shard in range(shards):
            total += moments[row, shard, 0]
        mean = total / p
        # A shard's deviations grow by its own mean's distance from the row's.
        for shard in range(shards):
            distance, within = moments[row, shard, 0] - mean, moments[row, shard, 1]
            spread += distance * w * distance + within
        rstd = tile.rsqrt(spread / count + 1e-6)
        for part in tile.blocks(width, 1024):
            v, g, b = x[row, part], scale[part], bias[part]
            y[row, part] = ((v - mean) * rstd).astype(x.dtype) * g + b
