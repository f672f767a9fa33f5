"""Runs a kernel's statements and calls. What depends on run-time values becomes tile IR."""

from __future__ import annotations

import ast
import contextlib
import functools
import inspect
import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import BuiltinMethodType, FunctionType, MethodType
from typing import Any

import numpy as np

from ..errors import KernelAssertionError
from . import loops
from .arrays import Array
from .branches import branch, unless_left
from .conversion import as_tile, convert
from .debugging import assert_at_run_time
from .expressions import Evaluator, refuse_syntax
from .guards import Guards
from .ir import Location, NotCompileTime, builder
from .iteration import Grid, Range, limited
from .overloads import call_stand_in, is_run_time, replacement
from .scope import (
    BROKE,
    CONTINUED,
    EXITS,
    RESULT,
    RETURNED,
    Scope,
    Unavailable,
    assigned_names,
    subscript_root,
    updated_names,
    walk_scope,
)
from .shapes import replace_part
from .source import Definition, find_definition, is_user_function
from .tiles import Tile, describe_type

_MAX_CALL_DEPTH = 32
_MUTATORS = {"append", "extend", "insert", "pop", "remove", "clear", "sort", "reverse"}
_MUTATORS |= {"update", "setdefault", "popitem", "add", "discard"}
_MUTATORS |= {"appendleft", "extendleft", "popleft", "rotate"}


class Inlined:
    """The base of objects that, when a kernel calls them, stand for their `function`."""

    def __init__(self, function: FunctionType, fastmath: tuple[str, ...]) -> None:
        self.function, self.fastmath = function, fastmath

    def keywords_when_inlined(self) -> Mapping[str, Any]:
        """What replaces the defaults of `function`."""
        return {}


@dataclass(eq=False)
class Closure:
    """A function that runs in the interpreter when it is called."""

    node: Definition
    signature: inspect.Signature
    function: FunctionType
    guards: Guards
    parent: Scope | None = None

    @classmethod
    def of(cls, function: FunctionType, guards: Guards) -> Closure:
        for name in "__code__", "__defaults__", "__kwdefaults__":
            guards.read_attribute(function, name)
        signature = inspect.signature(function, follow_wrapped=False)
        return cls(find_definition(function), signature, function, guards)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        caller = builder().location
        if len(caller.chain()) > _MAX_CALL_DEPTH:
            raise RecursionError(f"calls nest more than {_MAX_CALL_DEPTH} deep; all are inlined")
        bound = self.signature.bind(*args, **kwargs)
        bound.apply_defaults()
        return self.run(dict(bound.arguments), caller)

    def run(self, arguments: dict[str, Any], caller: Location | None) -> Any:
        body = self.node.body
        names = assigned_names(body if isinstance(body, list) else [body])
        scope = Scope(self.function, names, self.parent, arguments | dict.fromkeys(EXITS, False))
        interpreter = Interpreter(scope, self.guards, caller)
        if not isinstance(body, list):
            return interpreter.evaluate(body)
        interpreter.execute_all(body)
        unless_left(scope, lambda: interpreter.leave_with(None))
        result = scope.variables[RESULT]
        if isinstance(result, Unavailable):
            raise TypeError(f"the function's result {result.reason}")
        return result


def _is_interpreted(function: Any) -> bool:
    """Generators run natively; they can still compute with tiles."""
    return is_user_function(function) and not inspect.isgeneratorfunction(function)


class Interpreter(Evaluator):
    """One call of one function."""

    def call(self, function: Any, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
        if isinstance(function, Inlined):
            with builder().using_fastmath(function.fastmath or builder().fastmath):
                self.guards.watch(function.function)
                self.guards.watch(keywords := function.keywords_when_inlined())
                return self.call(function.function, args, {**keywords, **kwargs})
        if isinstance(function, functools.partial):
            if self.guards.is_outside(function):
                for part in function.func, function.args, function.keywords:
                    self.guards.watch(part)
            return self.call(function.func, [*function.args, *args], function.keywords | kwargs)
        if isinstance(function, MethodType) and _is_interpreted(function.__func__):
            return self.call(function.__func__, [function.__self__, *args], kwargs)
        if _is_interpreted(method := inspect.getattr_static(type(function), "__call__", None)):
            return self.call(method, [function, *args], kwargs)
        if _is_interpreted(function):
            function = Closure.of(function, self.guards)
        if isinstance(function, Closure):
            return function(*args, **kwargs)

        if (function is getattr or function is hasattr) and len(args) > 1:
            with contextlib.suppress(AttributeError):
                self.guards.read_attribute(args[0], args[1])
        owner = getattr(function, "__self__", None)
        if isinstance(function, BuiltinMethodType) and function.__name__ in _MUTATORS:
            builder().check_mutable(owner)
        if function is next and args:
            builder().check_mutable(args[0])
        for value in function, owner, *args, *kwargs.values():
            if not isinstance(value, Tile | Array):
                self.guards.watch_native_use(value)
        args, kwargs = [*map(self._wrap, args)], {k: self._wrap(v) for k, v in kwargs.items()}
        if stand_in := replacement(function, args):
            return call_stand_in(function, stand_in, args, kwargs)
        return function(*args, **kwargs)

    def _wrap(self, value: Any) -> Any:
        """A function that is handed to `reduce` or `map` is still interpreted."""
        if _is_interpreted(value) or isinstance(value, Inlined | functools.partial):
            return lambda *args, **kwargs: self.call(value, args, kwargs)
        return value

    def _define(self, node: Definition) -> Closure:
        arguments, parameter = node.args, inspect.Parameter
        groups: list[tuple[Any, Sequence[ast.arg | None]]] = [
            (parameter.POSITIONAL_ONLY, arguments.posonlyargs),
            (parameter.POSITIONAL_OR_KEYWORD, arguments.args),
            (parameter.VAR_POSITIONAL, [arguments.vararg]),
            (parameter.KEYWORD_ONLY, arguments.kwonlyargs),
            (parameter.VAR_KEYWORD, [arguments.kwarg]),
        ]
        positional = [*arguments.posonlyargs, *arguments.args]
        pairs = [*zip(reversed(positional), reversed(arguments.defaults), strict=False)]
        keywords = zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True)
        defaults = {arg.arg: self.evaluate(value) for arg, value in [*pairs, *keywords] if value}
        parameters = [
            parameter(arg.arg, kind, default=defaults.get(arg.arg, parameter.empty))
            for kind, group in groups
            for arg in group
            if arg
        ]
        signature = inspect.Signature(parameters)
        return Closure(node, signature, self.scope.function, self.guards, self.scope)

    def evaluate_Lambda(self, node: ast.Lambda) -> Closure:
        return self._define(node)

    def assign(self, target: ast.expr, value: Any) -> None:
        if isinstance(target, ast.Name):
            self.scope.variables[target.id] = value
        elif isinstance(target, ast.Tuple | ast.List):
            self._unpack(target.elts, list(limited(value)))
        elif isinstance(target, ast.Subscript):
            with self.located(target):
                self._assign_item(target, *self.subscript_parts(target), value)
        else:
            raise TypeError("a kernel can assign only to variables and subscripts")

    def _unpack(self, targets: list[ast.expr], values: list[Any]) -> None:
        for at, target in enumerate(targets):
            end = len(values) - (len(targets) - at - 1)
            if isinstance(target, ast.Starred) and end >= at:
                values[at:end] = [values[at:end]]
        if len(values) != len(targets):
            raise ValueError(f"expected {len(targets)} values to unpack, got {len(values)}")
        for target, value in zip(targets, values, strict=True):
            self.assign(target.value if isinstance(target, ast.Starred) else target, value)

    def _assign_item(self, target: ast.Subscript, owner: Any, key: Any, value: Any) -> None:
        if not isinstance(owner, Tile | np.ndarray):
            builder().check_mutable(owner)
            owner[key] = value
            return
        root = subscript_root(target)
        variable = self.scope.variables.get(root.id) if isinstance(root, ast.Name) else None
        if variable is None or isinstance(variable, Array):
            raise TypeError(
                "only a tile that is a variable of this function can be assigned to in part; "
                "to store to an array, use one subscript"
            )
        if isinstance(owner, np.ndarray) and not is_run_time([key, value]):
            updated: Any = owner.copy()
            updated[key] = value
        else:
            updated = replace_part(as_tile(owner), key, value)
        self.assign(target.value, updated)

    def execute_all(self, statements: Sequence[ast.stmt]) -> None:
        for at, statement in enumerate(statements):
            with self.located(statement):
                method = getattr(self, f"execute_{type(statement).__name__}", None)
                if method is None:
                    raise refuse_syntax(statement)
                method(statement)
                if any(self.scope.variables[flag] is not False for flag in EXITS):
                    if rest := statements[at + 1 :]:
                        unless_left(self.scope, functools.partial(self.execute_all, rest))
                    break

    def execute_Pass(self, node: ast.Pass) -> None:
        pass

    def execute_Expr(self, node: ast.Expr) -> None:
        self.evaluate(node.value)

    def execute_FunctionDef(self, node: ast.FunctionDef) -> None:
        function: Any = self._define(node)
        for decorator in reversed(node.decorator_list):
            function = self.call(self.evaluate(decorator), [function], {})
        self.scope.variables[node.name] = function

    def execute_Assign(self, node: ast.Assign) -> None:
        value = self.evaluate(node.value)
        for target in node.targets:
            self.assign(target, value)

    def execute_AnnAssign(self, node: ast.AnnAssign) -> None:
        if node.value:
            self.assign(node.target, self.evaluate(node.value))

    def execute_AugAssign(self, node: ast.AugAssign) -> None:
        target = node.target
        if isinstance(target, ast.Subscript):
            owner, key = self.subscript_parts(target)
            self._assign_item(target, owner, key, self._update(self.index(owner, key), node))
        else:
            self.assign(target, self._update(self.evaluate(target), node))

    def _update(self, old: Any, node: ast.AugAssign) -> Any:
        """As in NumPy, `t += x` keeps the type and the shape of a tile."""
        new = self.apply(old, node.op, node.value)
        if type(old) is type(new) is list and builder().may_change(old):
            old[:] = new
            return old
        if not isinstance(old, Tile) or not old.shape or old.dtype.is_weak:
            return new
        if new.shape != old.shape or "buif".index(new.dtype.kind) > "buif".index(old.dtype.kind):
            types = describe_type(old.dtype, old.shape), describe_type(new.dtype, new.shape)
            raise TypeError("cannot update {} in place with a result of {}".format(*types))
        return convert(new, old.dtype)

    def execute_Delete(self, node: ast.Delete) -> None:
        for target in node.targets:
            if not isinstance(target, ast.Name):
                raise TypeError("a kernel can delete only variables")
            self.scope.variables[target.id] = Unavailable("has been deleted")

    def execute_If(self, node: ast.If) -> None:
        then, otherwise = lambda: self.execute_all(node.body), lambda: self.execute_all(node.orelse)
        branch(self.scope, self.condition(node.test), then, otherwise)

    def execute_With(self, node: ast.With) -> None:
        with contextlib.ExitStack() as stack:
            for item in node.items:
                value = stack.enter_context(self.operand(item.context_expr))
                if item.optional_vars:
                    self.assign(item.optional_vars, value)
            self.execute_all(node.body)

    def _fail_unless(self, condition: bool | Tile, message: str) -> None:
        if condition is False and builder().block is builder().body:
            raise KernelAssertionError(f"{builder().location}: {message}")
        assert_at_run_time(condition, message)

    def execute_Assert(self, node: ast.Assert) -> None:
        if (condition := self.condition(node.test)) is not True:
            message = self.operand(node.msg) if node.msg else f"assert {ast.unparse(node.test)}"
            self._fail_unless(condition, str(message))

    def execute_Raise(self, node: ast.Raise) -> None:
        error = self.evaluate(node.exc) if node.exc else RuntimeError
        self._fail_unless(False, error.__name__ if isinstance(error, type) else str(error))

    def leave_with(self, result: Any) -> None:
        self.scope.variables.update({RESULT: result, RETURNED: True})

    def execute_Return(self, node: ast.Return) -> None:
        self.leave_with(self.evaluate(node.value) if node.value else None)

    def execute_Break(self, node: ast.Break) -> None:
        self.scope.variables[BROKE] = True

    def execute_Continue(self, node: ast.Continue) -> None:
        self.scope.variables[CONTINUED] = True

    def _changed_names(self, nodes: list[ast.AST], on_device: bool = False) -> set[str]:
        """The variables that the nodes may rebind. A store to an array rebinds nothing."""

        def is_rebound(name: str) -> bool:
            value = self.scope.variables.get(name)
            if on_device and isinstance(value, list):
                return not all(isinstance(item, Array) for item in value)
            return isinstance(value, Tile | np.ndarray | list)

        return assigned_names(nodes) | set(filter(is_rebound, updated_names(nodes)))

    def _trip(self, body: list[ast.stmt]) -> None:
        self.execute_all(body)
        self.scope.variables[CONTINUED] = False

    def _finish_loop(self, node: ast.For | ast.While) -> None:
        if node.orelse:
            unless_left(self.scope, lambda: self.execute_all(node.orelse))
        if _own_break(node.orelse) and self.scope.variables[BROKE] is not False:
            raise SyntaxError("the `else` of a loop cannot contain `break`")
        self.scope.variables[BROKE] = False

    def execute_For(self, node: ast.For) -> None:
        def body(item: Any) -> None:
            self.assign(node.target, item)
            self._trip(node.body)

        items = self.operand(node.iter)
        names = self._changed_names([node.target, *node.body], isinstance(items, Grid))
        if isinstance(items, Grid):
            loops.run_grid(self.scope, names, items, body)
        elif isinstance(items, range | Range):
            exits = _exit_flags(node.body)
            run = loops.run_for_with_exits if exits else loops.run_for
            run(self.scope, names | exits, Range.of(items), body)
        else:
            for item in limited(items):
                unless_left(self.scope, functools.partial(body, item))
                if self._has_left():
                    break
        self._finish_loop(node)

    def _has_left(self) -> bool:
        return any(self.scope.variables[flag] is True for flag in EXITS)

    def _run_while_at_compile_time(self, node: ast.While) -> bool:
        """Runs the trips that involve only constants, as in finding a power of two."""
        for _ in limited(itertools.count()):
            saved = dict(self.scope.variables), builder().location
            try:
                with builder().only_compile_time():
                    if self._has_left() or (condition := self.condition(node.test)) is False:
                        return True
                    if condition is not True:
                        raise NotCompileTime
                    self._trip(node.body)
                    if any(isinstance(self.scope.variables[flag], Tile) for flag in EXITS):
                        raise NotCompileTime
            except NotCompileTime:
                self.scope.variables, builder().location = saved
                break
        return False

    def execute_While(self, node: ast.While) -> None:
        if not self._run_while_at_compile_time(node):
            if assigned_names([node.test]):
                raise SyntaxError("the condition of a run-time `while` cannot contain :=")
            names = self._changed_names([*node.body]) | _exit_flags(node.body)
            test, body = lambda: self.condition(node.test), lambda: self._trip(node.body)
            loops.run_while(self.scope, names, test, body)
            is_endless = isinstance(node.test, ast.Constant) and not _own_break(node.body)
            if is_endless and RESULT in self.scope.variables:
                self.scope.variables[RETURNED] = True
        self._finish_loop(node)


def _exit_flags(body: Sequence[ast.AST]) -> set[str]:
    returns = any(isinstance(node, ast.Return) for node in walk_scope(body))
    return {flag for flag, is_used in ((RETURNED, returns), (BROKE, _own_break(body))) if is_used}


def _own_break(statements: Sequence[ast.AST]) -> bool:
    """Whether a `break` among them leaves the loop round them."""
    return any(
        isinstance(node, ast.Break)
        or (isinstance(node, ast.If | ast.With) and _own_break(list(ast.iter_child_nodes(node))))
        for node in statements
    )
