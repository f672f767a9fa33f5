"""Blocked LU decomposition in place, without pivoting.

Afterwards the part of `a` below the diagonal is L, whose diagonal is all ones, and the rest is U.
Any size works without a padded copy, since blocks may hang over the edge.
"""

import mlir_tile as tile
from mlir_tile import Array, Tile

B = 16


def eliminate(t: Tile, u: Tile, p: int) -> Tile:
    """Clears column p of t with row p of u, and keeps the multipliers in its place."""
    multipliers = t[:, p : p + 1] / u[p, p]
    t = tile.where(tile.arange(B) > p, t - multipliers * u[p], t)
    t[:, p : p + 1] = multipliers
    return t


def below(p: int, new: Tile, old: Tile) -> Tile:
    return tile.where((tile.arange(B) > p)[:, None], new, old)


def update(rest: Array, block: int, threads: int) -> None:
    """The interior loses L @ U."""
    inner = range(B, len(rest))
    for rows, columns in tile.grid(inner, inner, block=block, threads=threads):
        lower, upper = rest[rows, :B], rest[:B, columns]
        rest[rows, columns] -= lower @ upper


@tile.kernel
def lud(a: Array) -> None:
    n = a.shape[1]
    assert len(a) == n, "the matrix must be square"
    for k in range(0, n, B):
        # Each step finishes the first rows and columns of what is left.
        rest = a[k:n, k:n]
        for _ in tile.grid(1, threads=32):
            lu = rest[:B, :B]
            for p in range(B):
                lu = below(p, eliminate(lu, lu, p), lu)
            rest[:B, :B] = lu

        # The perimeter repeats those steps: the blocks below become L, and those beside U.
        for part in tile.grid(range(B, len(rest)), block=B, threads=32):
            lu, lower, upper = rest[:B, :B], rest[part, :B], rest[:B, part]
            for p in range(B):
                lower = eliminate(lower, lu, p)
                upper = below(p, upper - lu[:, p : p + 1] * upper[p], upper)
            rest[part, :B], rest[:B, part] = lower, upper

        # Large tiles reuse more of what they load; small ones make more programs.
        if len(rest) - B >= tile.param("lud.large_from", 128):
            update(rest, block=64, threads=256)
        else:
            update(rest, block=B, threads=64)
