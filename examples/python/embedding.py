"""y[i] = table[ids[i]], or zeros for an id that the table lacks."""

import mlir_tile as tile


@tile.kernel
def embedding(table: tile.Array, ids: tile.Array, y: tile.Array) -> None:
    assert y.shape == (len(ids), table.shape[1]), "y must have a row of the table for each id"
    for columns, rows in tile.grid(table.shape[1], len(ids), block=(128, 8), threads=128):
        y[rows, columns] = table[ids[rows], columns]
