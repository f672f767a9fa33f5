"""Calls a library from `tile-compile --emit=library`."""

import ctypes
from collections.abc import Callable, Mapping
from ctypes import c_float, c_int64, c_void_p
from pathlib import Path
from typing import Any

from ..cases import Case, Memref, Sizes
from ..errors import BenchError


class Library:
    def __init__(self, path: Path) -> None:
        self._library = ctypes.CDLL(str(path))
        self._name = path.stem.removeprefix("lib")
        self._check(self._function("init")())

    def bind(
        self, case: Case, sizes: Sizes, addresses: Mapping[int, int], stream: int
    ) -> Callable[[], None]:
        """Returns a function that enqueues the entry. `addresses` has each memref's."""
        arguments: list[Any] = [c_void_p(stream)]
        for number, parameter in enumerate(case.parameters):
            if isinstance(parameter, Memref):
                arguments.append(c_void_p(addresses[number]))
                arguments += map(c_int64, parameter.dynamic_extents(sizes))
            else:
                arguments.append(c_float(parameter))
        entry = getattr(self._library, case.entry)
        return lambda: self._check(entry(*arguments))

    def check_status(self, stream: int) -> None:
        """Waits for `stream`, and raises what went wrong on the device."""
        self._check(self._function("status")(c_void_p(stream)))

    def _function(self, role: str) -> Any:
        return getattr(self._library, f"{self._name}_{role}")

    def _check(self, status: int) -> None:
        if status:
            message = self._function("message")
            message.restype = ctypes.c_char_p
            raise BenchError(message().decode(errors="replace"))
