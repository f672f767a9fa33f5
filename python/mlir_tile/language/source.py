"""Finds the syntax tree of a function, and makes sure that it is the one that Python runs."""

from __future__ import annotations

import ast
import dis
import functools
import linecache
import os
import stat
import sys
import sysconfig
import warnings
from collections.abc import Iterator
from importlib.util import decode_source
from types import CodeType, FunctionType

Definition = ast.FunctionDef | ast.Lambda

_LIBRARIES = ("jax", "mlir_tile", "numpy", "torch")
_STANDARD_LIBRARY = sysconfig.get_path("stdlib")


def is_user_function(value: object) -> bool:
    """Whether `value` is a function that may be part of a kernel, and not one of a library."""
    if not isinstance(value, FunctionType):
        return False
    file = value.__code__.co_filename
    is_standard = file.startswith(("<frozen", _STANDARD_LIBRARY)) and "site-packages" not in file
    return not is_standard and value.__globals__.get("__name__", "").split(".")[0] not in _LIBRARIES


def nested_code(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested_code(constant)


def source_lines(file: str) -> list[str]:
    """Notebooks keep their cells in `linecache`. What came through a pipe is lost."""
    lines = linecache.getlines(file)
    if not lines and file == "<string>" and sys.argv[0] == "-c":
        return sys.orig_argv[-len(sys.argv)].splitlines(keepends=True)
    if not lines and file == "<stdin>" and stat.S_ISREG((status := os.fstat(0)).st_mode):
        return decode_source(os.pread(0, status.st_size, 0)).splitlines(keepends=True)
    return lines


@functools.lru_cache(maxsize=16)
def _parse(text: str) -> tuple[list[Definition], list[CodeType]]:
    flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    try:
        with warnings.catch_warnings(action="ignore"):
            tree, code = ast.parse(text), compile(text, "", "exec", flags, dont_inherit=True)
    except (SyntaxError, ValueError):
        return [], []
    return [n for n in ast.walk(tree) if isinstance(n, Definition)], list(nested_code(code))


def _fingerprint(code: CodeType, skipped_lines: set[int]) -> set[object]:
    """Each name, constant and operator with its place: what survives how a tool compiles code."""
    marks: set[object] = {code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]}
    for each in nested_code(code):
        for op in dis.get_instructions(each):
            is_telling = op.opname.startswith(("LOAD", "STORE", "BINARY", "COMPARE", "UNARY"))
            place = op.positions
            if is_telling and place and place.lineno and place.lineno not in skipped_lines:
                what = op.argval if isinstance(op.argval, str | int | float | tuple) else op.opname
                marks.add((place.lineno, place.col_offset, repr(what)))
    return marks


def _is_source_of(node: Definition, compiled: list[CodeType], code: CodeType) -> bool:
    decorators = node.decorator_list if isinstance(node, ast.FunctionDef) else []
    if min(each.lineno for each in (node, *decorators)) != code.co_firstlineno:
        return False
    if isinstance(node, ast.Lambda):
        # One line may hold several.
        body = node.body
        first, last = (
            (body.lineno, body.col_offset),
            (body.end_lineno or 0, body.end_col_offset or 0),
        )
        for line, _, column, end in code.co_positions():
            if line and end and not first <= (line, column or 0) <= last:
                return False
    # pytest rewrites assertions, and `python -O` drops them.
    asserts = [each for each in ast.walk(node) if isinstance(each, ast.Assert)]
    skipped = {line for each in asserts for line in range(each.lineno, (each.end_lineno or 0) + 1)}
    wanted = _fingerprint(code, skipped)
    return any(
        (each.co_name, each.co_firstlineno) == (code.co_name, code.co_firstlineno)
        and _fingerprint(each, skipped) == wanted
        for each in compiled
    )


@functools.lru_cache(maxsize=1024)
def _find(code: CodeType, file: str) -> Definition:
    for _ in range(2):
        definitions, compiled = _parse("".join(source_lines(file)))
        for node in reversed(definitions):  # Inner ones first.
            if _is_source_of(node, compiled, code):
                return node
        # A module that was reloaded is newer than what `linecache` remembers.
        linecache.checkcache(file)
    if file.startswith("<"):
        raise OSError(
            f"cannot find the source of `{code.co_name}`, which came from {file}; "
            'put it in a file, or run it as python -c "$(cat)"'
        )
    raise OSError(f"{file} is gone, or has changed since `{code.co_name}` was defined; reload it")


def find_definition(function: FunctionType) -> Definition:
    code = function.__code__
    linecache.lazycache(code.co_filename, function.__globals__)
    return _find(code, code.co_filename)
