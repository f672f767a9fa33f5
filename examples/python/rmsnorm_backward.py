"""The gradients of RMSNorm. Its arguments are named so that it can be the backward of a custom op.

Each program sums the weight's gradient over its own rows, and a second launch adds those sums up.
Unlike atomics, that gives the same bits every time.
"""

import mlir_tile as tile
from mlir_tile import Array, Tile


def add_pairs(left: tuple[Tile, Tile], right: tuple[Tile, Tile]) -> tuple[Tile, Tile]:
    return left[0] + right[0], left[1] + right[1]


@tile.kernel(fastmath=True)
def rmsnorm_backward(
    x: Array, weight: Array, grad_y: Array, grad_x: Array, grad_weight: Array, eps: float
) -> None:
    rows, width = x.shape
    assert x.shape == grad_y.shape == grad_x.shape, "x and both gradients must have one shape"
    programs = min(rows, max(tile.param("rmsnorm_backward.programs", 1024), 1))
    partial = tile.empty((programs, width), tile.f32)
    for program in tile.grid(programs, threads=128):
        w, dw = weight[:].astype(tile.f32), tile.zeros(width, tile.f32)
        for row in range(program, rows, programs):
            v, dy = x[row].astype(tile.f32), grad_y[row]
            g = dy * w
            # Two sums in one reduction share its barrier.
            squares, pull = tile.reduce(add_pairs, (v * v, g * v))
            r = tile.rsqrt(squares / width + eps)
            normed = v * r
            grad_x[row] = (g - normed * (pull / width * r)) * r
            dw = tile.fma(dy, normed, dw)
        partial[program] = dw
    for columns in tile.grid(width, block=32, threads=256):
        sums = tile.zeros((32, 32), tile.f32)
        for some in tile.blocks(programs, 32):
            sums += partial[some, columns]
        grad_weight[columns] = sums.sum(axis=0)
