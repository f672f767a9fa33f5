"""Softmax along rows, one row per program."""

from math import inf

import mlir_tile as tile


@tile.kernel(fastmath=True)
def softmax(x: tile.Array, y: tile.Array) -> None:
    assert y.shape == x.shape, "y must have the shape of x"
    for row in tile.grid(len(x), threads=128):
        v = x[row]
        e = tile.exp(v - tile.reduce(tile.fmax, v))
        y[row] = e / e.sum()


@tile.kernel(fastmath=True)
def softmax_chunked(x: tile.Array, y: tile.Array, *, BLOCK: int = 1024) -> None:
    """For rows that are too long for registers; one compilation serves every width.

    Each element of the tile keeps a peak and a sum of its own, so threads never wait for each
    other. The peak starts finite, as -inf - -inf is NaN.
    """
    assert y.shape == x.shape, "y must have the shape of x"
    for row in tile.grid(len(x), threads=256):
        peaks, sums = tile.full(BLOCK, tile.f32.min), tile.zeros(BLOCK)
        for part in tile.blocks(x.shape[1], BLOCK):
            v = x.padded(-inf)[row, part]
            higher = tile.fmax(peaks, v)
            sums = tile.fma(sums, tile.exp(peaks - higher), tile.exp(v - higher))
            peaks = higher
        peak = tile.reduce(tile.fmax, peaks)
        scale = 1 / (sums * tile.exp(peaks - peak)).sum()
        for part in tile.blocks(x.shape[1], BLOCK):
            y[row, part] = tile.exp(x[row, part] - peak) * scale
