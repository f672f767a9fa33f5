"""The variables of one call of a function."""

from __future__ import annotations

import ast
import builtins
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from types import FunctionType
from typing import Any

from .guards import MISSING, Guards

# A statement that leaves early sets a flag, which may be a run-time value like any other.
CONTINUED, BROKE, RETURNED = EXITS = "<continued>", "<broke>", "<returned>"
RESULT = "<result>"

_OWN_SCOPES = (
    ast.Lambda,
    ast.FunctionDef,
    ast.ListComp,
    ast.SetComp,
    ast.DictComp,
    ast.GeneratorExp,
)


@dataclass(frozen=True)
class Unavailable:
    """Stands for a variable that has no single value here. Only reading it is an error."""

    reason: str


@dataclass
class Scope:
    function: FunctionType
    """The outermost function, whose globals and closure are visible."""
    local_names: set[str]
    parent: Scope | None = None
    variables: dict[str, Any] = field(default_factory=dict)

    def look_up(self, name: str, guards: Guards) -> Any:
        if name in self.variables:
            value = self.variables[name]
            if isinstance(value, Unavailable):
                raise NameError(f"`{name}` {value.reason}")
            return value
        if name in self.local_names:
            raise NameError(f"`{name}` is used before it is assigned")
        if self.parent:
            return self.parent.look_up(name, guards)
        free_names = self.function.__code__.co_freevars
        if name in free_names and self.function.__closure__:
            value = guards.read_cell(self.function.__closure__[free_names.index(name)])
        elif (value := guards.read_item(self.function.__globals__, name)) is MISSING:
            value = getattr(builtins, name, MISSING)
        if value is MISSING:
            raise NameError(f"name '{name}' is not defined")
        return value


def walk_scope(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """The nodes and their descendants, but not the insides of those with a scope of their own."""
    for node in nodes:
        yield node
        if not isinstance(node, _OWN_SCOPES):
            yield from walk_scope(ast.iter_child_nodes(node))


def assigned_names(nodes: Iterable[ast.AST]) -> set[str]:
    names = set()
    for node in walk_scope(nodes):
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            names.add(node.id)
        elif isinstance(node, ast.FunctionDef):
            names.add(node.name)
    return names


def subscript_root(node: ast.expr) -> ast.expr:
    return subscript_root(node.value) if isinstance(node, ast.Subscript) else node


def updated_names(nodes: Iterable[ast.AST]) -> set[str]:
    """The `x` of each `x[...] = ...`."""
    stores = (n for n in walk_scope(nodes) if isinstance(n, ast.Subscript))
    roots = (subscript_root(node) for node in stores if isinstance(node.ctx, ast.Store))
    return {root.id for root in roots if isinstance(root, ast.Name)}
