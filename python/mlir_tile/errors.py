"""What the package raises, beyond TypeError and ValueError for wrong arguments."""

from collections.abc import Iterable
from typing import Literal, NamedTuple


class Diagnostic(NamedTuple):
    """One message of the compiler. Without a location, `file` is empty and the numbers are 0."""

    severity: Literal["error", "warning", "remark", "note"]
    message: str
    file: str = ""
    line: int = 0
    column: int = 0

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}:{self.column}: " if self.file else ""
        return f"{place}{self.severity}: {self.message}"


class TileError(Exception):
    """The base of this package's exceptions."""


class CompileError(TileError):
    """A program is invalid, or its target cannot do what it asks."""

    def __init__(self, text: str, diagnostics: Iterable[Diagnostic] = ()) -> None:
        super().__init__(text)
        self.diagnostics = list(diagnostics)


class KernelAssertionError(TileError, AssertionError):
    """An assertion or the check of a view failed, on the host or the device."""


class DeviceError(TileError, RuntimeError):
    """There is no device for the code, its driver failed, or the emulator made a finding."""


class EmulationWarning(UserWarning):
    """Kernels will run on the CPU, because the target's hardware is absent."""
