# RUN: %python %s
import numpy as np
from tiletest import EXAMPLES, Program

program = Program(EXAMPLES / "rope.mlir")
rng = np.random.default_rng(0)

qkv = rng.standard_normal((3, 3, 11, 128)).astype("f2")
turns = np.exp(1j * np.arange(5)[:, None] * 10000 ** (-np.arange(64) / 64))
turned = (qkv[:, :2, :, :64] + 1j * qkv[:, :2, :, 64:].astype("f8")) * turns[:3, None, None]
exact = qkv.astype("f8")
exact[:, :2] = np.concatenate([turned.real, turned.imag], 3)
arguments = (qkv, turns.real.astype("f4"), turns.imag.astype("f4"))
for result in program.run_everywhere(*arguments):
    result.expect(0, exact, rtol=1e-3, atol=1e-6)
for stats in program.count_everywhere(*arguments):
    # Each subgroup reads the cosines and sines for itself, and the two halves never meet.
    assert stats["barriers"] == 0 and stats["global_bytes"] == 16 * stats["global_accesses"], stats
