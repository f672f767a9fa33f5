"""Exact GELU, in place, on an array of any length."""

import mlir_tile as tile


def gelu_tile(narrow: tile.Tile) -> tile.Tile:
    x = narrow.astype(tile.f32)
    return x * 0.5 * (tile.erf(x * 0.5**0.5) + 1)


@tile.kernel
def gelu(data: tile.Array, *, BLOCK: int = 1024) -> None:
    for part in tile.grid(len(data), block=BLOCK, threads=128):
        data[part] = gelu_tile(data[part])


@tile.kernel
def gelu_rows(data: tile.Array) -> None:
    for row in tile.grid(len(data), threads=128):
        data[row] = gelu_tile(data[row])
