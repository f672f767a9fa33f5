"""Remembers what a kernel read from outside itself, to notice when that changes."""

from __future__ import annotations

import dataclasses
import functools
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Mapping
from types import CellType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from ..arrays import to_numpy
from .dtypes import DType
from .source import is_user_function, nested_code

MISSING = object()

_CONTAINERS = (tuple, list, set, frozenset, deque, dict, np.ndarray)
_ATOMS = (bool, int, str, bytes, range, type(None))
_FIXED_MODULES = ("builtins", "math", "mlir_tile", "numpy", "operator")


@dataclasses.dataclass(frozen=True, eq=False)
class _Identity:
    value: object

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Identity) and self.value is other.value

    def __hash__(self) -> int:
        return id(self.value)


def snapshot(value: Any, visit: Callable[[Any], None] | None = None, depth: int = 0) -> object:
    """The present state of `value`, which tells 1 from 1.0 and True, and 0.0 from -0.0."""

    def of(*items: Any) -> object:
        return type(value), tuple(snapshot(item, visit, depth + 1) for item in items)

    if isinstance(value, _ATOMS):
        return type(value), value
    if isinstance(value, float | np.generic | np.dtype):
        return type(value), repr(value)
    if visit:
        visit(value)
    if depth > 6 or isinstance(value, type | ModuleType | FunctionType | DType):
        return _Identity(value)
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, value.tobytes()
    # Only what is itself read, since an object may hold a whole model's weights.
    if depth == 0 and hasattr(type(value), "__dlpack__"):
        return _Identity(value), snapshot(to_numpy(value))
    if isinstance(value, Mapping):
        return of(*value.keys(), *value.values())
    if isinstance(value, _CONTAINERS):
        return of(*value)
    if isinstance(value, MethodType):
        return of(value.__func__, _Identity(value.__self__))
    if isinstance(value, _Identity):
        return value
    slots = (getattr(value, name, None) for name in getattr(value, "__slots__", ()))
    return _Identity(value), of(*getattr(value, "__dict__", {}).values(), *slots)


def read_cell(cell: CellType) -> Any:
    try:
        return cell.cell_contents
    except ValueError:
        return MISSING


def _is_same(a: Any, b: Any) -> bool:
    """Properties and methods are new objects at each access."""
    return a is b or snapshot(a) == snapshot(b)


def _are_atoms(values: Iterable[Any]) -> bool:
    return all(isinstance(value, (*_ATOMS, float, DType)) for value in values)


class Guards:
    """The globals, closure variables, attributes and contents that translations have read."""

    def __init__(self) -> None:
        self._reads: dict[Hashable, tuple[Callable[[], Any], Any]] = {}
        self._contents: dict[int, tuple[Any, object]] = {}
        self._outside: dict[int, Any] = {}

    def hold(self) -> bool:
        """Whether everything still has its value. This runs at each call of a kernel."""
        for read, value in self._reads.values():
            now = read()
            if now is not value and not _is_same(now, value):
                return False
        return not self._contents or all(snapshot(v) == old for v, old in self._contents.values())

    def _record(self, key: Hashable, read: Callable[[], Any]) -> Any:
        value = read()
        if key not in self._reads:
            # Another thread may be iterating in `hold`.
            self._reads = {**self._reads, key: (read, value)}
        self.watch(value)
        return value

    def read_item(self, namespace: dict[Any, Any], name: Any) -> Any:
        return self._record((id(namespace), name), functools.partial(namespace.get, name, MISSING))

    def read_cell(self, cell: CellType) -> Any:
        return self._record(id(cell), functools.partial(read_cell, cell))

    def read_attribute(self, owner: Any, name: str) -> Any:
        is_fixed = isinstance(owner, (*_CONTAINERS, DType, float)) or (
            isinstance(owner, ModuleType) and owner.__name__ in _FIXED_MODULES
        )
        if id(owner) in self._outside and not is_fixed:
            self._record((id(owner), name), functools.partial(getattr, owner, name, MISSING))
        return getattr(owner, name)

    def is_outside(self, value: Any) -> bool:
        return id(value) in self._outside

    def watch(self, value: Any) -> None:
        """Notes that `value` comes from outside the kernel."""
        if isinstance(value, _ATOMS) or self.is_outside(value):
            return
        self._mark(value)
        # Defaults are such tuples and dicts, and comparing snapshots would slow every call.
        if type(value) is tuple and _are_atoms(value):
            return
        if type(value) is dict and _are_atoms(value.values()):
            self._record((id(value), len), value.__len__)
            for key in value:
                self.read_item(value, key)
        elif isinstance(value, _CONTAINERS):
            self._watch_contents(value)
        elif isinstance(value, MethodType):
            self._mark(value.__self__)

    def _mark(self, value: Any) -> None:
        self._outside[id(value)] = value

    def _watch_contents(self, value: Any) -> None:
        if id(value) not in self._contents:
            self._contents = {**self._contents, id(value): (value, snapshot(value, self._mark))}

    def watch_native_use(self, value: Any) -> None:
        """Python itself is about to work on `value`, so anything in it may matter."""
        if isinstance(value, (*_ATOMS, *_CONTAINERS, float, DType, ModuleType)):
            return
        if self.is_outside(value) and not callable(value):
            self._watch_contents(value)
        self.watch_methods(value)

    def watch_methods(self, value: Any) -> None:
        """Watches what the user's code behind `value` names, since Python runs that unobserved."""
        members = [value]
        for cls in (value if isinstance(value, type) else type(value)).__mro__[:-1]:
            members += [getattr(member, "fget", member) for member in vars(cls).values()]
        for member in filter(is_user_function, members):
            self._watch_code(member)

    def _watch_code(self, function: FunctionType) -> None:
        if ("code", id(function)) in self._reads:
            return
        self._record(("code", id(function)), lambda: function.__code__)
        names = {name for code in nested_code(function.__code__) for name in code.co_names}
        values = [self.read_item(function.__globals__, name) for name in names]
        values += map(self.read_cell, function.__closure__ or ())
        for value in values:
            if isinstance(value, ModuleType | type):
                for name in names & vars(value).keys():
                    self.watch_native_use(self.read_attribute(value, name))
            self.watch_native_use(value)
