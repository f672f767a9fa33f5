"""Runs `@triton.jit` kernels through the import, for tests.

    # RUN: rm -rf %t && %triton %s %t
    # RUN: %newest_triton %s %t
    for result in run(kernel, (3,), x, y, 1000, BLOCK=1024):
        result.expect(1, x + 1)

Outputs are numbered as the entry's arguments, which leave out what Triton takes as constant, and
are flat. lit runs each test with two releases of Triton. The second run compiles only the kernels
that become other tile IR than in the first.
"""

import hashlib
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import triton
from mlir_tile._triton_ir import FrontEnd
from tiletest import COMPILED_TARGETS, TARGETS, Program

RELEASE = tuple(map(int, triton.__version__.split(".")[:2]))
_SEEN = Path(sys.argv[1])
_SEEN.mkdir(exist_ok=True)


@dataclass
class Pointer:
    """A flat array, which holds bits if `dtype` is one that NumPy lacks."""

    array: np.ndarray
    dtype: str

    def data_ptr(self):
        return 256


def point_to(array, dtype=None):
    return Pointer(array.reshape(-1), dtype or array.dtype.name)


def specialize(kernel, *args, optimize=True, **kwargs):
    """The kernel's Triton IR, and the arguments that it takes."""
    front_end = FrontEnd(kernel)
    call = front_end.bind([point_to(a) if isinstance(a, np.ndarray) else a for a in args], kwargs)
    arguments = [a.array if isinstance(a, Pointer) else a for a in call.list_run_time_arguments()]
    arguments = [int(a) if isinstance(a, bool) else a for a in arguments]
    return front_end.emit(call, optimize=optimize), arguments


def convert(ttir, options=""):
    command = ["tile-opt", f"--convert-triton-to-tile={options}"]
    return subprocess.run(command, input=ttir, stdout=subprocess.PIPE, text=True, check=True).stdout


def is_new(case):
    """Whether no release of Triton has led to `case` before."""
    mark = _SEEN / hashlib.sha256(repr(case).encode()).hexdigest()
    was_there = mark.exists()
    mark.touch()
    return not was_there


def force_launch(text, blocks):
    """Makes it an error to take the other of an entry's two launches."""
    start = r"^    \} else \{$" if blocks else r"^    scf\.if %\w+ \{$"
    refusal = '\\g<0>\n%no = arith.constant false\ncf.assert %no, "the other launch ran"'
    text, count = re.subn(start, refusal, text, flags=re.MULTILINE)
    assert count == 1 or not blocks, "no access became a block"
    return text


def run_ir(ttir, grid, arguments, *, blocks=True, gathers=None, targets=TARGETS, **keywords):
    """A result for each target, and for each of the two launches on the reference interpreter.

    `blocks` says which launch the host must choose, and `gathers` how many gathers and scatters
    the one with blocks keeps.
    """
    arguments = [*arguments, *(*grid, 1, 1)[:3]]
    converted = convert(ttir)
    if gathers is not None:
        first = converted.split("\n    } else {")[0]
        assert len(re.findall(r"tile\.(gather|scatter)", first)) == gathers, converted
    if not is_new((converted, arguments)):
        return []
    results = [Program(force_launch(converted, blocks)).run(*arguments)]
    if blocks:
        results.append(Program(convert(ttir, "raise-accesses=false")).run(*arguments))
    compiled = [target for target in targets if target in COMPILED_TARGETS]
    return results + Program(ttir).run_everywhere(*arguments, targets=compiled, **keywords)


def run(kernel, grid, *args, blocks=True, gathers=None, targets=TARGETS, **kwargs):
    ttir, arguments = specialize(kernel, *args, **kwargs)
    return run_ir(ttir, grid, arguments, blocks=blocks, gathers=gathers, targets=targets)
