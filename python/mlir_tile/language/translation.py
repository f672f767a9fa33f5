"""Translates a Python function, for arguments of given types, to an entry in tile IR."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from types import FunctionType
from typing import Any

from ..errors import CompileError, Diagnostic, TileError
from .arrays import Array
from .dtypes import ArrayType, DType, weak_f32, weak_f64
from .guards import Guards
from .interpreter import Closure
from .ir import Builder, Location, Size, builder, quote
from .source import source_lines
from .tiles import Tile

_MAX_NOTES = 8


@dataclass(frozen=True)
class Request:
    """What to translate. Arguments that are not in `types` are in `constants`."""

    function: FunctionType
    types: Mapping[str, ArrayType | DType]
    constants: Mapping[str, Any]
    sizes: Mapping[Size, int] = field(default_factory=dict)
    """The actual sizes of arrays, for the case that a tile's shape turns out to depend on them."""
    float_type: DType = weak_f32
    fastmath: tuple[str, ...] = ()
    threads: int | None = None
    read_only: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Translation:
    text: str
    entry: str
    fixed_sizes: Mapping[Size, int]
    """The sizes that became constants; the text is right only for these."""
    params: frozenset[str]


def float_type_for(types: Iterable[ArrayType | DType]) -> DType:
    """Python floats are held as f32, unless an argument shows that f64 is wanted."""
    elements = [type.dtype if isinstance(type, ArrayType) else type for type in types]
    return weak_f64 if any(element.ir == "f64" for element in elements) else weak_f32


def entry_name(function: FunctionType) -> str:
    """A C identifier without `__`."""
    name = re.sub(r"[\W_]+", "_", function.__name__, flags=re.ASCII).strip("_")
    return name if name[:1].isalpha() else f"kernel{name}"


def _show(diagnostic: Diagnostic) -> str:
    lines = source_lines(diagnostic.file)
    if not 0 < diagnostic.line <= len(lines):
        return str(diagnostic)
    line = lines[diagnostic.line - 1].rstrip()
    lead = line.encode()[: diagnostic.column - 1].decode(errors="ignore")
    margin = re.sub(r"[^\t]", " ", lead)
    return f"{diagnostic}\n{line}\n{margin}^"


def _locate(error: Exception, location: Location) -> CompileError:
    message = f"{type(error).__name__}: {error}" if isinstance(error, KeyError) else str(error)
    diagnostics = [Diagnostic("error", message, location.file, location.line, location.column)]
    callers = dict.fromkeys((each.file, each.line, each.column) for each in location.chain()[1:])
    diagnostics += [Diagnostic("note", "called from here", *each) for each in callers][-_MAX_NOTES:]
    return CompileError("\n".join(map(_show, diagnostics)), diagnostics)


def _declare(name: str, request: Request, fixed: Mapping[Size, int]) -> tuple[str, Any]:
    """An argument of the entry, and its value in the kernel."""
    type, ref = request.types[name], builder().new_name()
    value: Any
    if isinstance(type, DType):
        value = Tile(ref, type, ())
    else:
        shape = tuple(fixed.get((name, axis), size) for axis, size in enumerate(type.shape))
        type = ArrayType(type.dtype, shape, type.layout, type.offset)
        value = Array.define(ref, type, is_read_only=name in request.read_only, root=ref)
        for axis, size in enumerate(value.shape):
            if isinstance(size, Tile):
                builder().sizes_behind[size.ref] = frozenset([(name, axis)])
    return f"{ref}: {type.ir} loc({quote(name)}({builder().location.ir}))", value


def _build(request: Request, guards: Guards, fixed: Mapping[Size, int]) -> str:
    guards.watch(request.function)
    closure = Closure.of(request.function, guards)
    location = Location(builder().location.file, closure.node.lineno, closure.node.col_offset + 1)
    builder().location = location
    declared = {name: _declare(name, request, fixed) for name in request.types}
    for constant in request.constants.values():
        guards.watch(constant)
    arguments = {name: value for name, (_, value) in declared.items()} | dict(request.constants)
    if closure.run(arguments, None) is not None:
        raise TypeError("a kernel cannot return a value; it writes to its arguments")
    declarations = [text for text, _ in declared.values()]
    return builder().print_function(entry_name(request.function), declarations, location)


def translate(request: Request, guards: Guards) -> Translation:
    """Any fault in the function is raised as a `CompileError` at its line."""
    code = request.function.__code__
    fixed: dict[Size, int] = {}
    while True:
        state = Builder(Location(code.co_filename, code.co_firstlineno, 1))
        state.float_type, state.fastmath = request.float_type, request.fastmath
        state.threads = request.threads
        try:
            with state.activate():
                text = _build(request, guards, fixed)
            return Translation(text, entry_name(request.function), fixed, frozenset(state.params))
        except TileError:
            raise
        except Exception as error:
            if not state.wanted_sizes:
                raise _locate(error, state.location) from None
            for name, axis in sorted(state.wanted_sizes):
                if (name, axis) not in request.sizes:
                    unknown = TypeError(f"this needs the size of axis {axis} of `{name}`")
                    raise _locate(unknown, state.location) from None
                fixed[name, axis] = request.sizes[name, axis]
