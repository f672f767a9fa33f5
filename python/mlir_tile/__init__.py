"""Compile tile programs, and run them on NumPy, PyTorch, JAX and CuPy arrays."""

from . import cache, tuning
from .errors import (
    CompileError,
    DeviceError,
    Diagnostic,
    EmulationWarning,
    KernelAssertionError,
    TileError,
)

__all__ = [
    "CompileError",
    "DeviceError",
    "Diagnostic",
    "EmulationWarning",
    "KernelAssertionError",
    "TileError",
    "cache",
    "tuning",
]
