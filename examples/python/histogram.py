"""Adds one to counts[s] for each sample s. An atomic out of bounds does nothing."""

import mlir_tile as tile


@tile.kernel
def histogram(samples: tile.Array, counts: tile.Array, *, BLOCK: int = 1024) -> None:
    for part in tile.grid(len(samples), block=BLOCK, threads=128):
        counts.at[samples.padded(-1)[part]].atomic_add(1)
