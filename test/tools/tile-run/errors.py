# RUN: rm -rf %t && mkdir %t && cd %t && %python %s
"""Each bad input gets one error and status 1, and no file changes."""

import os
import shlex
import subprocess
from pathlib import Path

import numpy as np
from tiletest import TARGETS

Path("p.mlir").write_text("""func.func @scale(%x: memref<?x4xf32>,
                 %n: i8) {
  %zero = arith.constant 0 : i8
  %ok = arith.cmpi ne, %n, %zero : i8
  cf.assert %ok, "n is zero"
  return
}
func.func @pair(%a: memref<?x?xf32>, %b: memref<?x?xf32, strided<[1, ?]>>) { return }
func.func @repeat(%a: memref<?x?xf32, strided<[0, 1]>>) { return }
func.func private @hidden() { return }
func.func @peek(%a: memref<?x?xf32>, %i: index) {
  %v = memref.load %a[%i, %i] : memref<?x?xf32>
  return
}
""")
Path("syntax.mlir").write_text("func.func @f( {\n")
Path("invalid.mlir").write_text("func.func @f() {\n  %t = tile.iota : tensor<4xf32>\n  return\n}")
Path("empty.mlir").write_text("")
x = np.arange(12, dtype=np.float32).reshape(3, 4)
os.mkdir("out")
os.makedirs("blocked/arg1.npy")
for name, array in {
    "x": x,
    "y": x,
    "out/arg0": x + 1,
    "blocked/arg0": x + 1,
    "double": x.astype(np.float64),
    "wide": x.T,
    "flat": x.ravel(),
    "complex": x.astype(np.complex64),
    "objects": np.array([None]),
    "records": np.zeros(2, "f4,f4"),
}.items():
    np.save(name, array)
np.savez("archive", x)
Path("short.npy").write_bytes(Path("x.npy").read_bytes()[:-1])
Path("stats.json").write_text("old")


def snapshot():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def fails(line, message, target="reference", outputs="--output-dir=out --stats=stats.json"):
    before = snapshot()
    command = ["tile-run", f"--target={target}", *shlex.split(f"{outputs} {line}")]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 1 and done.stderr.count("error: ") == 1, (line, done)
    assert message in done.stderr and "see current operation" not in done.stderr, (line, done)
    assert snapshot() == before, line


fails("missing.mlir", "error: cannot read 'missing.mlir': No such file")
fails("out", "error: cannot read 'out': Is a directory")
fails("x.npy", "error: cannot read 'x.npy': it is neither MLIR text nor MLIR bytecode")
fails("syntax.mlir", "syntax.mlir:1:14: error: ")
fails("invalid.mlir", "invalid.mlir:2:8: error: 'tile.iota' op")
fails("empty.mlir", "the program has no public function with a body, since it is empty")
fails("p.mlir", "error: unknown target 'sm_9'; expected one of reference, sm_80", target="sm_9")
fails("p.mlir", "error: choose a --target; expected one of reference", target="")
fails("p.mlir", "error: choose one with --entry; expected one of scale, pair, repeat\n")
fails("p.mlir --entry=hidden", "error: unknown entry 'hidden'; expected one of scale,")

SCALE = "p.mlir --entry=scale --"
fails(f"{SCALE} x.npy", "p.mlir:1:1: error: 'scale' takes 2 arguments, got 1")
fails(f"{SCALE} x.npy 1 2", "p.mlir:1:1: error: 'scale' takes 2 arguments, got 3")
fails(f"{SCALE} x.npy x.npy", "p.mlir:2:18: error: argument 1 of 'scale': expected an integer")
fails(f"{SCALE} x.npy 256", "argument 1 of 'scale': 256 is outside the range -128 to 255")
for argument, message in {
    "double.npy": "'memref<?x4xf32>' takes float32, but 'double.npy' holds float64",
    "wide.npy": "'memref<?x4xf32>' does not match the shape (4, 3) of 'wide.npy'",
    "flat.npy": "'memref<?x4xf32>' does not match the shape (12,)",
    "1.5": "cannot read '1.5': No such file",
    "p.mlir": "cannot read 'p.mlir': it is not a .npy file",
    "empty.mlir": "cannot read 'empty.mlir': it is empty",
    "short.npy": "cannot read 'short.npy': it is cut short",
    "archive.npz": "cannot read 'archive.npz': it is a zip archive",
    "complex.npy": "cannot read 'complex.npy': its dtype '<c8' is no",
    "objects.npy": "cannot read 'objects.npy': it holds Python objects",
    "records.npy": "cannot read 'records.npy': it holds records",
    "x.npy@-1": "expected a count of elements after the '@' of 'x.npy@-1'",
    "x.npy@": "expected a count of elements",
    f"x.npy@{2**62}": "out of memory",
}.items():
    fails(f"{SCALE} {argument} 1", f"p.mlir:1:18: error: argument 0 of 'scale': {message}")
fails("p.mlir --entry=pair -- x.npy x.npy", "argument 1 of 'pair': 'x.npy' is one buffer")
fails("p.mlir --entry=repeat -- x.npy", "put different elements of 'x.npy' in one place")

for target in TARGETS:
    fails(f"{SCALE} x.npy 0", "error: p.mlir:5:3: n is zero", target)
    fails("p.mlir --entry=peek -- x.npy 0", "p.mlir:12:8: error: 'memref.load' op", target)
fails(f"--pipeline-options=x=1 {SCALE} x.npy 1", "invalid pipeline options 'x=1'", "sm_90")

fails(f"{SCALE} out/arg0.npy 1", "the output 'out/arg0.npy' would replace the input")
fails(f"{SCALE} x.npy 1", "the output './p.mlir' would replace", outputs="--stats=./p.mlir")
fails(f"{SCALE} x.npy 1", "cannot write 'x.npy/arg0.npy'", outputs="--output-dir=x.npy")
fails(f"{SCALE} x.npy 1", "cannot write 'no/s'", outputs="--output-dir=out --stats=no/s")
fails(
    "p.mlir --entry=pair -- x.npy y.npy",
    "cannot write 'blocked/arg1.npy'",
    outputs="--output-dir=blocked",
)
