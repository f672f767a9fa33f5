"""Rotary position embedding, in place, on the queries and keys of a packed projection.

The axes of qkv are token; query, key or value; head; feature. Each feature of the lower half of a
head turns together with its twin in the upper half.
"""

import mlir_tile as tile


@tile.kernel
def rope(qkv: tile.Array, cosines: tile.Array, sines: tile.Array) -> None:
    tokens, _, heads, features = qkv.shape
    assert len(cosines) >= tokens and len(sines) >= tokens, "each token must have its angles"
    low, high = qkv[:, :2, :, : features // 2], qkv[:, :2, :, features // 2 :]
    for group, token in tile.grid(heads, tokens, block=(8, None), threads=128):
        a, b = low[token, :, group], high[token, :, group]
        cos, sin = cosines[token], sines[token]
        low[token, :, group], high[token, :, group] = a * cos - b * sin, a * sin + b * cos
