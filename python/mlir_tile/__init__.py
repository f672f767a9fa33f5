"""Compile tile programs, and run them on NumPy, PyTorch, JAX and CuPy arrays."""

from . import arrays, cache, compiler, tuning
from .arrays import ArrayInfo, describe
from .compiler import Module, compile, default_target, targets
from .errors import (
    CompileError,
    DeviceError,
    Diagnostic,
    EmulationWarning,
    KernelAssertionError,
    TileError,
)
from .module import Argument, Dispatcher, Entry, Library, load, synchronize

__all__ = [
    "Argument",
    "ArrayInfo",
    "CompileError",
    "DeviceError",
    "Diagnostic",
    "Dispatcher",
    "EmulationWarning",
    "Entry",
    "KernelAssertionError",
    "Library",
    "Module",
    "TileError",
    "arrays",
    "cache",
    "compile",
    "compiler",
    "default_target",
    "describe",
    "load",
    "synchronize",
    "targets",
    "tuning",
]
