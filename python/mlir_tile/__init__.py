"""Compile tile programs, and run them on NumPy, PyTorch, JAX and CuPy arrays."""

from . import arrays, cache, compiler, language, tuning
from .arrays import ArrayInfo, describe
from .autotuning import Trial, TunedKernel, Tuning, autotune
from .compiler import Module, compile, default_target, targets
from .errors import (
    CompileError,
    DeviceError,
    Diagnostic,
    EmulationWarning,
    KernelAssertionError,
    TileError,
)
from .kernels import Kernel, kernel
from .language import *  # noqa: F403
from .module import Argument, Dispatcher, Entry, Library, load, synchronize
from .pytorch import custom_op
from .triton_import import TritonKernel, from_triton

__all__ = [
    "Argument",
    "ArrayInfo",
    "CompileError",
    "DeviceError",
    "Diagnostic",
    "Dispatcher",
    "EmulationWarning",
    "Entry",
    "Kernel",
    "KernelAssertionError",
    "Library",
    "Module",
    "TileError",
    "Trial",
    "TritonKernel",
    "TunedKernel",
    "Tuning",
    "arrays",
    "autotune",
    "cache",
    "compile",
    "compiler",
    "custom_op",
    "default_target",
    "describe",
    "from_triton",
    "kernel",
    "load",
    "synchronize",
    "targets",
    "tuning",
]
__all__ += language.__all__
