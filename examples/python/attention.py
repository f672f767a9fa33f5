"""Causal flash attention over (head, position, feature), for any number of features.

A program takes Q queries of one head and walks the keys K at a time, up to the diagonal. Each query
keeps the peak of its scores so far and the sum of its weights. Scores are in base 2, to suit exp2.
"""

from math import e, inf, log2

import mlir_tile as tile
from mlir_tile import Array, f32, i32


@tile.kernel(fastmath=True)
def attention(
    q: Array, k: Array, v: Array, o: Array, scale: float, *, Q: int = 128, K: int = 64
) -> None:
    assert q.shape == k.shape == v.shape == o.shape, "k, v and o must have the shape of q"
    heads, length, _ = q.shape
    for head, queries in tile.grid(heads, length, block=(None, Q)):
        query = q[head, queries]
        peak, norm, total = tile.full(Q, -inf), tile.zeros(Q), tile.zeros(query.shape, f32)
        for keys in tile.blocks(min(queries.stop, length), K):
            key, value = k[head, keys], v[head, keys]
            scores = query @ key.T * (scale * log2(e))
            if keys.start >= queries.start:  # Only tiles on the diagonal see the future.
                lead = i32(keys.start - queries.start) + tile.arange(K, dtype=i32)
                scores = tile.where(lead > tile.arange(Q, dtype=i32)[:, None], -inf, scores)
            higher = tile.fmax(peak, tile.reduce(tile.fmax, scores))
            weights, decay = tile.exp2(scores - higher[:, None]), tile.exp2(peak - higher)
            peak, norm = higher, tile.fma(norm, decay, weights.sum(axis=1))
            total = total * decay[:, None] + weights.astype(value.dtype) @ value
        o[head, queries] = total * (1 / norm)[:, None]
