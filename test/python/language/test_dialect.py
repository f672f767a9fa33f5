"""Every op that a program may be written with can be reached from Python."""

import re

import mlir_tile as tile
import numpy as np
from kerneltest import ROOT, on_emulator, reference

UPSTREAM = """cf.assert scf.if scf.for scf.while memref.alloc memref.dealloc memref.dim memref.subview
    memref.transpose memref.cast memref.expand_shape memref.collapse_shape"""


@reference
def everything(x, counts):
    assert len(counts) > tile.param("least", 1)
    scratch = tile.empty(x.shape)
    flat, square = x.reshape(-1), x[:2].T[:, None]
    for i in tile.grid(1, threads=32, occupancy="max"):
        t, n = x[:2, :4], tile.arange(4)
        while t[0, 0] < 2:
            t += 1
        for _ in range(2):
            if t[i, 0] > 0:
                t = t @ tile.concatenate([t, t]).T.reshape(8, 2).reshape(4, 4) / 16
        t[1] = tile.scan(lambda a, b: b, t[0]).cumsum() + tile.reduce(lambda a, b: a, t, axis=0)
        scratch.at[:2, :4].store(t + x.at[:2, :4].load(where=n > 0), where=n < 9)
        flat[n * 2] = scratch[1, n] + square[0, 0, 0]
        counts[2] = counts.at[0].atomic_add(t.sum() > 0) + counts.at[1].atomic_cas(1, 2)
        print("done")


def user_ops():
    """The reference lists all ops, and begins by naming those that only passes introduce."""
    text = (ROOT / "docs/dialect.md").read_text()
    internal = re.search(r"Passes\s+introduce(.*?)Programs\s+are\s+written", text, re.S)[1]
    patterns = [name.replace("*", ".*") for name in re.findall(r"`(tile\.[\w*]+)`", internal)]
    ops = re.findall(r"^### `(tile\.\w+)`", text, re.M)
    return {op for op in ops if not any(re.fullmatch(pattern, op) for pattern in patterns)}


def test_every_op_is_reachable(capfd):
    results = []
    for kernel in everything, on_emulator(everything):
        x, counts = np.zeros((3, 4), np.float32), np.ones(3, np.int32)
        kernel(x, counts)
        results.append((x.tolist(), counts.tolist()))
    assert results[0] == results[1] == ([[0.5, 0, 0.75, 0], [1, 0, 1.25, 0], [0] * 4], [2, 2, 2])
    assert capfd.readouterr().out == "done\n" * 2

    used = set(re.findall(r"\b[a-z]+\.[a-z_]+\b", everything.ir(x, counts)))
    assert len(user_ops()) >= 24
    assert (user_ops() | set(UPSTREAM.split())) - used == set()
