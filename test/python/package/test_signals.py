"""Compiling leaves the process's signal handlers alone."""

import subprocess
import sys

import pytest

# In a new process, since LLVM would install its handlers only once.
CLIENT = """
import signal, sys
import mlir_tile

signal.signal(signal.SIGUSR1, lambda *_: print("handled"))
mlir_tile.compile(sys.argv[1], sys.argv[2], cache=False).save_library(sys.argv[3])
signal.raise_signal(signal.SIGUSR1)
"""


@pytest.mark.parametrize("target", ["sm_90", "gfx942", "vulkan"])
def test_a_handler_survives(examples, target, tmp_path):
    arguments = examples / "gelu.mlir", target, tmp_path / "libgelu.so"
    assert subprocess.check_output([sys.executable, "-c", CLIENT, *arguments]) == b"handled\n"
