"""Programs that are ready to be called. Nothing here loads MLIR."""

import json
import os
import threading
import weakref
from collections.abc import Iterable, Iterator, Mapping, MutableMapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

from . import _runtime, tuning
from .tuning import ParamValue

_live: "weakref.WeakSet[Library]" = weakref.WeakSet()
_live_lock = threading.Lock()


class Argument(NamedTuple):
    """`type` is as MLIR prints it, `dtype` is NumPy's name, and a size of None is free."""

    name: str
    type: str
    is_array: bool
    dtype: str
    shape: tuple[int | None, ...]
    is_written: bool


def _to_argument(
    name: str, type: str, is_array: bool, dtype: str, sizes: tuple[int, ...], is_written: bool
) -> Argument:
    shape = tuple(None if size < 0 else size for size in sizes)
    return Argument(name, type, is_array, dtype, shape, is_written)


class Entry(_runtime.Entry):
    """A public function. Call it with arrays and numbers, and perhaps `stream=`.

    With host arrays the call is complete when it returns. With device arrays it is enqueued on
    their library's current stream.
    """

    def __init__(
        self, module: "Library", number: int, name: str, arguments: Sequence[Argument]
    ) -> None:
        super().__init__(module._runnable, number)
        self.module = module
        self.name = name
        self.arguments = arguments

    def time(self, *args: Any, repeats: int = 1, stream: object = None) -> float:
        """Runs `repeats` times in place and waits. Returns the seconds for one, without copies."""
        if repeats < 1:
            raise ValueError(f"repeats must be at least 1, but is {repeats}")
        return self._time(*args, stream=stream, repeats=repeats) / repeats

    def __repr__(self) -> str:
        types = ", ".join(argument.type for argument in self.arguments)
        return f"<entry {self.name}({types}) for {self.module.target}>"


class Params(MutableMapping[str, ParamValue]):
    """The values of a program's `tile.param` ops, which each call reads."""

    def __init__(self, runnable: "_runtime.Runnable") -> None:
        self._runnable = runnable
        self._known = {
            name: (number, dtype)
            for number, (name, _, _, dtype, _, _) in enumerate(_runtime.params(runnable))
        }

    def _find(self, name: str) -> tuple[int, str]:
        if name not in self._known:
            raise KeyError(f"unknown param '{name}'; the program has {', '.join(self) or 'none'}")
        return self._known[name]

    def __getitem__(self, name: str) -> ParamValue:
        number, dtype = self._find(name)
        value = _runtime.get_param(self._runnable, number)
        return bool(value) if dtype == "bool" else value

    def __setitem__(self, name: str, value: ParamValue) -> None:
        number, dtype = self._find(name)
        if "float" not in dtype and isinstance(value, float) and value.is_integer():
            value = int(value)
        if not _runtime.set_param(self._runnable, number, value):
            raise ValueError(f"param '{name}' cannot hold {value!r}")

    def __delitem__(self, name: str) -> None:
        raise TypeError("a param cannot be removed")

    def __iter__(self) -> Iterator[str]:
        return iter(self._known)

    def __len__(self) -> int:
        return len(self._known)

    def __repr__(self) -> str:
        return repr(dict(self))


class Library:
    """Entries as attributes. `library[name]` also finds one whose name an attribute has taken."""

    def __init__(self, runnable: "_runtime.Runnable") -> None:
        self._runnable = runnable
        self.target = _runtime.target(runnable)
        self.params = Params(runnable)
        entries = {}
        for number, (name, fields) in enumerate(_runtime.entries(runnable)):
            arguments = [_to_argument(*argument) for argument in fields]
            entries[name] = Entry(self, number, name, arguments)
        self.entries: Mapping[str, Entry] = MappingProxyType(entries)
        for name, entry in entries.items():
            if not hasattr(type(self), name):
                vars(self).setdefault(name, entry)
        with _live_lock:
            _live.add(self)

    def _unknown(self, name: str) -> str:
        return f"unknown entry '{name}'; expected one of {', '.join(vars(self).get('entries', ()))}"

    def __getattr__(self, name: str) -> Entry:
        raise AttributeError(self._unknown(name))

    def __getitem__(self, name: str) -> Entry:
        if name not in self.entries:
            raise KeyError(self._unknown(name))
        return self.entries[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.entries)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} for {self.target}: {', '.join(self)}>"

    @property
    def statistics(self) -> dict[str, Any] | None:
        """An emulator's totals so far, as `tile-run --stats` writes them."""
        totals: dict[str, Any] | None = json.loads(_runtime.statistics(self._runnable))
        return totals

    def load_tuning(self, path: str | os.PathLike[str]) -> None:
        """Sets the params that a tuning file names: all of them, or after an error none."""
        values, before = tuning.read(path), dict(self.params)
        try:
            self.params.update(values)
        except (KeyError, ValueError) as error:
            self.params.update(before)
            raise ValueError(f"cannot use the tuning file '{path}': {error.args[0]}") from None

    def synchronize(self) -> None:
        """Waits for the devices that calls have used, prints, and raises a failed assertion."""
        _runtime.synchronize(self._runnable)


def load(path: str | os.PathLike[str]) -> Library:
    """Opens a library from `tile-compile --emit=library`, without loading MLIR."""
    os.stat(path)
    return Library(_runtime.open_library(os.fsencode(os.path.abspath(path))))


def synchronize() -> None:
    """Calls `synchronize` of every module and library."""
    with _live_lock:
        libraries = list(_live)
    for library in libraries:
        library.synchronize()


class Dispatcher(_runtime.Dispatcher):
    """A callable that picks an entry for its arguments, and remembers the choice natively.

    Two calls get the same choice if their keywords agree, their arrays agree in all but address,
    their numbers in type and in which integer types hold them, and all else in value and `repr`.
    `constants` are the positions and keywords at which the value of a number matters too.
    """

    def __init__(self, constants: Iterable[int | str] = ()) -> None:
        super().__init__()
        self._constants = frozenset(constants)
        self._plans: dict[object, object] = {}

    def _specialize(
        self, *args: Any, **kwargs: Any
    ) -> tuple[Entry, Sequence[int], Sequence[object]]:
        """Returns `(entry, picks, extras)`.

        The entry's argument `i` is `(*args, *kwargs.values(), *extras)[picks[i]]`.
        """
        raise NotImplementedError
