"""Runs the downstream example's kernel: check_polyc.py POLYC TOOLS CUBIC.mlir, in a scratch folder."""

import subprocess
import sys
from pathlib import Path

import numpy as np

polyc, tools, source = map(Path, sys.argv[1:])
Path("cubic.mlir").write_bytes(subprocess.check_output([polyc, source]))
x = np.linspace(-2, 2, 2500, dtype=np.float32)
np.save("x.npy", x)
np.save("y.npy", np.zeros_like(x))

for target in "sm_90", "gfx942", "apple":
    flag = f"--target={target}"
    # What runs below is the kernel that polyc itself compiles.
    code = subprocess.check_output([polyc, source, flag])
    assert code == subprocess.check_output([tools / "tile-compile", "cubic.mlir", flag]), target
    run = [tools / "tile-run", "cubic.mlir", flag, f"--output-dir={target}", "--", "x.npy", "y.npy"]
    subprocess.run(run, check=True)
    np.testing.assert_allclose(np.load(f"{target}/arg1.npy"), 2 * x**3 - 3 * x + 0.5, atol=1e-5)
