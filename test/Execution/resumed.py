# RUN: %python %s
# Kernels that an earlier run of the passes made give the right result, or a located error.
import re
import subprocess

import numpy as np
from tiletest import EXAMPLES, Program, RunError

rows = np.random.default_rng(0).integers(-9, 9, (2, 1024)).astype(np.float32)
square = rows[0].reshape(32, 32).astype(np.float16)
CASES = {
    "cumsum": ((rows, np.zeros_like(rows)), rows.cumsum(1)),
    "matmul": ((square, square, np.zeros_like(square)), square.astype("f4") @ square),
}
LOWERED = "a back end has already lowered this kernel"


def check(example, passes, **errors):
    """`errors` has each target's error, or None for the right result."""
    command = ["tile-opt", EXAMPLES / f"{example}.mlir", passes]
    program = Program(subprocess.check_output(command, text=True), example)
    arguments, expected = CASES[example]
    for target, error in errors.items():
        try:
            result = program.run(*arguments, target=target, flags=["--emulate"])
        except RunError as refusal:
            assert error and re.search(rf"mlir:\d+:\d+: error: .*{error}", str(refusal)), refusal
        else:
            assert not error, f"{target} takes the output of {passes}"
            result.expect(len(arguments) - 1, expected, what=passes)


check("cumsum", "--tile-to-gpu=chip=sm_90", sm_80=None, apple=None, gfx942="subgroups of 32 lanes")
check("cumsum", "--tile-to-gpu=chip=gfx942", gfx90a=None, sm_90="of 64 lanes", vulkan="of 64 lanes")
check("matmul", "--tile-to-gpu=chip=sm_80", sm_90=None, apple="instructions of sm_80")
check("matmul", "--tile-to-gpu=chip=sm_90", sm_90=None, sm_80="instructions of sm_90")
check("cumsum", "--tile-to-nvvm=chip=sm_80", sm_90=None, vulkan=LOWERED, ipu2=LOWERED)
check("matmul", "--tile-to-nvvm=chip=sm_90", sm_80="instructions of sm_90")
check("cumsum", "--tile-to-air", apple=LOWERED, sm_90=LOWERED, gfx942=LOWERED)
check("cumsum", "--tile-to-spirv", vulkan=LOWERED, sm_90=LOWERED)
