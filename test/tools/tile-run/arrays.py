# RUN: rm -rf %t && mkdir %t && cd %t && %python %s
"""How files become memrefs, and back."""

import io
import os
import subprocess
from pathlib import Path

import numpy as np
from elementwise import DTYPES
from tiletest import At, Program

x = np.arange(1, 13, dtype=np.int32).reshape(3, 4)


def saved(array, version=None):
    file = io.BytesIO()
    np.lib.format.write_array(file, array, version)
    return file.getvalue()


def check_round_trip(cases):
    """Each case is a memref's shape and element, the file, and the array that must come back."""
    signature = ", ".join(f"%m{i}: memref<{t}>" for i, (t, _, _) in enumerate(cases))
    Path("keep.mlir").write_text(f"func.func @f({signature}) {{ return }}")
    names = [f"größe {i}%@2.npy" for i in range(len(cases))]
    for name, (_, contents, _) in zip(names, cases, strict=True):
        Path(name).write_bytes(contents)
    out = Path("new/100% déjà")
    command = ["tile-run", "keep.mlir", "--target=reference", f"--output-dir={out}", "--", *names]
    subprocess.run(command, check=True)
    for i, (t, contents, expected) in enumerate(cases):
        actual = np.load(out / f"arg{i}.npy")
        assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape), t
        assert actual.tobytes() == expected.tobytes() and actual.flags.c_contiguous, t
        assert Path(names[i]).read_bytes() == contents
    assert len(os.listdir(out)) == len(cases)


clean = [(f"?x?x{t}", x.astype(dtype)) for t, dtype in DTYPES.items()] + [
    ("3x4xi32", x.astype(np.uint32)),
    ("?x?xbf16", x.astype(np.uint16).view("V2")),
    ("f64", np.array(2.5)),
    ("?x4xi32", x[:0]),
    ("?x?xi32, strided<[?, 1]>", x[:, :0]),
]
cube = np.arange(24.0).reshape(2, 3, 4)
check_round_trip(
    [(t, saved(array), array) for t, array in clean]
    + [
        ("?x?xi32", saved(x, (2, 0)), x),
        ("?x?xi32", saved(x, (3, 0)), x),
        ("?x?xi32", saved(x.astype(">i4")), x),
        ("?x?x?xf64", saved(np.asfortranarray(cube.astype(">f8"))), cube),
        ("?xi1", saved(np.uint8([0, 2, 255]).view(bool)), np.array([False, True, True])),
        ("?x?xi32", saved(x).replace(b"(3, 4), ", b"(3L, 4L)"), x),
    ]
)


def copy_from(layout, claimed=None):
    """Copies a 3x4 memref, after a cast that fails unless it has the `claimed` strides."""
    t = f"memref<?x?xi32, {layout}>"
    view = f"memref<?x?xi32, strided<{claimed}, offset: ?>>" if claimed else t
    return Program(f"""func.func @f(%x: {t}, %y: memref<3x4xi32>) {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %v = memref.cast %x : {t} to {view}
      tile.launch (%id) in (%c1) {{
        %t = tile.load %v[%c0, %c0] : {view} -> tensor<3x4xi32>
        tile.store %t, %y[%c0, %c0] : tensor<3x4xi32>, memref<3x4xi32>
      }}
      return
    }}""")


fortran, repeated = np.asfortranarray(x), np.tile(x[0], (3, 1))
for layout, source, strides in [
    ("strided<[?, ?], offset: ?>", x, [4, 1]),
    ("strided<[?, ?], offset: ?>", fortran, [1, 3]),
    ("strided<[?, 1]>", fortran, [4, 1]),
    ("strided<[1, ?]>", x, [1, 3]),
    ("strided<[9, 2], offset: 5>", x, None),
    ("strided<[-8, -1], offset: 19>", x, None),
    ("strided<[0, 1]>", repeated, None),
    ("affine_map<(i, j) -> (i + j * 5 + 2)>", x, None),
]:
    for result in copy_from(layout, strides).run_everywhere(At(source, 1), np.zeros_like(x)):
        result.expect(0, source, what=layout)
        result.expect(1, source, what=layout)

# A file named twice is one buffer: at different offsets, the arrays overlap.
increment = """func.func @f(%x: memref<?xi32>, %y: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %tens = arith.constant dense<10> : tensor<4xi32>
  tile.launch (%id) in (%c1) {
    %t = tile.load %x[%c0] : memref<?xi32> -> tensor<4xi32>
    %u = arith.addi %t, %tens : tensor<4xi32>
    tile.store %u, %y[%c0] : tensor<4xi32>, memref<?xi32>
  }
  return
}"""
row = x[0]
for first, second, expected in [
    (row, row.copy(), [1, 2, 3, 4]),
    (At(row, 3), At(row, 3), [11, 12, 13, 14]),
    (row, At(row, 1), [1, 11, 12, 13]),
    (At(row, 2), row, [13, 14, 3, 4]),
]:
    for result in Program(increment).run_everywhere(first, second):
        result.expect(0, expected)
        result.expect(1, row + 10)

Path("increment.mlir").write_text(increment)
np.save("row.npy", row)
os.symlink("row.npy", "link.npy")
os.link("row.npy", "@hard.npy")
for spelling in ("./new/../row.npy", "link.npy", "@hard.npy"):
    command = ["tile-run", "increment.mlir", "--target=reference", "--output-dir=shared"]
    subprocess.run([*command, "--", "row.npy", spelling], check=True)
    np.testing.assert_array_equal(np.load("shared/arg0.npy"), row + 10)
