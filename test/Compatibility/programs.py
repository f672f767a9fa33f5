# RUN: %python %s %S/Inputs/v1
# The frozen program keeps its meaning, in each form and on each target.
import sys
from pathlib import Path

import mlir_tile
import numpy as np
from tiletest import Program

frozen = Path(sys.argv[1])
tuning = frozen / "program-tuning.json"
given = np.int32([[1, 2, 3, 4], [5, 6, 7, 8]])
EXPECTED = [
    [7, 8, -1, -1],  # load
    [-7, -6, -5, -4],  # iota, broadcast, param
    [6, 8, 10, 12],  # reduce
    [1, 2, 6, 24],  # scan
    [5, 6, 7, 8],  # reduce_by
    [5, 11, 18, 26],  # scan_by
    [1005, 1011, 1011, 1025],  # reshape, transpose, dot
    [6, 8, -1, 8],  # slice, concatenate, update
    [8, -1, -1, 5],  # gather
    [4, 0, 0, 1],  # scatter
    [6, 0, 8, -1],  # masked_load, masked_store
    [0, 7, -1, 3],  # atomic, atomic_cas
]

arguments = given, np.zeros((12, 4), np.int32), -1
program = Program((frozen / "program.mlir").read_text())
for result in program.run_everywhere(*arguments, flags=[f"--tuning={tuning}"]):
    result.expect(1, EXPECTED)
    assert result.stdout == "sums: [6, 8, 10, 12]\n", result

# This part is also the frozen client of the Python package.
for form in "mlir", "generic.mlir", "mlirbc", "unversioned.mlirbc":
    module = mlir_tile.compile(
        frozen / f"program.{form}", "sm_90", entry="program", emulate=True, cache=False
    )
    assert dict(module.params) == {"offset": 100, "scale": 1.0}
    module.load_tuning(tuning)
    out = np.zeros((12, 4), np.int32)
    module.program(given, out, -1)
    assert out.tolist() == EXPECTED, (form, out)
    try:
        module["program"](given[:1], out, -1)
    except mlir_tile.KernelAssertionError as error:
        assert str(error).endswith(": expected two rows"), error
    else:
        raise AssertionError(f"{form} has lost its assertion")
