"""Evaluates expressions: at once if all operands are constants, and otherwise by emitting ops."""

from __future__ import annotations

import abc
import ast
import contextlib
import operator
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from .arithmetic import is_scalar_bool
from .arrays import Array
from .branches import choose
from .conversion import as_tile, shape_of
from .debugging import Text
from .guards import Guards
from .indexing import Signed, without_signs
from .ir import Location, builder
from .iteration import limited
from .overloads import all_of, any_of, is_run_time, negate, truth
from .products import can_accumulate, dot
from .scope import Scope, assigned_names
from .tiles import Tile

OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.MatMult: operator.matmul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
    ast.Invert: operator.invert,
    ast.Not: lambda value: negate(truth(value)),
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Is: lambda a, b: _is(a, b),
    ast.IsNot: lambda a, b: negate(_is(a, b)),
    ast.Eq: lambda a, b: _equal(a, b),
    ast.NotEq: lambda a, b: negate(_equal(a, b)) if _are_sequences(a, b) else a != b,
    ast.In: lambda item, items: _contains(items, item),
    ast.NotIn: lambda item, items: negate(_contains(items, item)),
}

_CONVERSIONS: dict[int, Callable[[Any], Any]] = {ord("r"): repr, ord("s"): str, ord("a"): ascii}


def _are_sequences(a: Any, b: Any) -> bool:
    return isinstance(a, tuple | list) and isinstance(b, tuple | list)


def _equal(a: Any, b: Any) -> Any:
    """Lets shapes be compared."""
    if _are_sequences(a, b) and is_run_time([a, b]):
        return len(a) == len(b) and all_of(map(_equal, a, b))
    return a == b


def _is(a: Any, b: Any) -> Any:
    """There is only one True, and one False."""
    are_bools = all(isinstance(each, bool) or is_scalar_bool(each) for each in (a, b))
    return a == b if are_bools else a is b


def _contains(items: Any, item: Any) -> bool | Tile:
    if is_run_time([item, items]):
        return any_of(_equal(item, each) for each in limited(items))
    return item in items


def _is_product(node: ast.expr) -> bool:
    return isinstance(node, ast.BinOp) and isinstance(node.op, ast.MatMult)


def _begins_with_sign(node: ast.expr) -> bool:
    if isinstance(node, ast.BinOp):
        return _begins_with_sign(node.left)
    return isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub | ast.Invert)


def refuse_syntax(node: ast.AST) -> SyntaxError:
    return SyntaxError(f"a kernel cannot contain this kind of syntax ({type(node).__name__})")


class Evaluator(abc.ABC):
    """The half of an interpreter that deals with expressions."""

    def __init__(self, scope: Scope, guards: Guards, caller: Location | None) -> None:
        self.scope, self.guards, self.caller = scope, guards, caller

    @abc.abstractmethod
    def call(self, function: Any, args: Sequence[Any], kwargs: dict[str, Any]) -> Any: ...

    @abc.abstractmethod
    def assign(self, target: ast.expr, value: Any) -> None: ...

    @contextlib.contextmanager
    def located(self, node: ast.expr | ast.stmt) -> Iterator[None]:
        """An exception leaves the location as it is, which is how errors get theirs."""
        saved, file = builder().location, self.scope.function.__code__.co_filename
        builder().location = Location(file, node.lineno, node.col_offset + 1, self.caller)
        yield
        builder().location = saved

    def evaluate(self, node: ast.expr) -> Any:
        with self.located(node):
            method = getattr(self, f"evaluate_{type(node).__name__}", None)
            if method is None:
                raise refuse_syntax(node)
            value = method(node)
        return value if self.guards.is_outside(value) else builder().own(value)

    def operand(self, node: ast.expr) -> Any:
        """The value of something that Python itself will work on."""
        value = self.evaluate(node)
        if not isinstance(value, Tile | Array):
            self.guards.watch_native_use(value)
        return value

    def condition(self, node: ast.expr) -> bool | Tile:
        with self.located(node):
            return truth(self.operand(node))

    def evaluate_all(self, nodes: Sequence[ast.expr]) -> list[Any]:
        values: list[Any] = []
        for node in nodes:
            is_starred = isinstance(node, ast.Starred)
            values += limited(self.operand(node.value)) if is_starred else [self.evaluate(node)]  # type: ignore[attr-defined]
        return values

    def evaluate_Constant(self, node: ast.Constant) -> Any:
        return node.value

    def evaluate_Name(self, node: ast.Name) -> Any:
        return self.scope.look_up(node.id, self.guards)

    def evaluate_NamedExpr(self, node: ast.NamedExpr) -> Any:
        value = self.evaluate(node.value)
        self.assign(node.target, value)
        return value

    def evaluate_Attribute(self, node: ast.Attribute) -> Any:
        owner = self.evaluate(node.value)
        if isinstance(getattr(type(owner), node.attr, None), property):
            self.guards.watch_methods(owner)
        return self.guards.read_attribute(owner, node.attr)

    def evaluate_Tuple(self, node: ast.Tuple) -> tuple[Any, ...]:
        return tuple(self.evaluate_all(node.elts))

    def evaluate_List(self, node: ast.List) -> list[Any]:
        return self.evaluate_all(node.elts)

    def evaluate_Set(self, node: ast.Set) -> set[Any]:
        return set(self.evaluate_all(node.elts))

    def evaluate_Dict(self, node: ast.Dict) -> dict[Any, Any]:
        result: dict[Any, Any] = {}
        for key, value in zip(node.keys, node.values, strict=True):
            result |= {self.operand(key): self.evaluate(value)} if key else self.operand(value)
        return result

    def evaluate_UnaryOp(self, node: ast.UnaryOp) -> Any:
        return OPERATORS[type(node.op)](self.operand(node.operand))

    def evaluate_BinOp(self, node: ast.BinOp) -> Any:
        if isinstance(node.op, ast.Add) and _is_product(node.left):
            factors = self._factors(node.left)
            return self._accumulate(self.operand(node.right), node.op, *factors)
        return self.apply(self.operand(node.left), node.op, node.right)

    def apply(self, left: Any, op: ast.operator, right: ast.expr) -> Any:
        if isinstance(op, ast.Add | ast.Sub) and _is_product(right):
            return self._accumulate(left, op, *self._factors(right))
        return OPERATORS[type(op)](left, self.operand(right))

    def _factors(self, product: ast.expr) -> tuple[Any, Any]:
        assert isinstance(product, ast.BinOp)
        return self.operand(product.left), self.operand(product.right)

    def _accumulate(self, total: Any, op: ast.operator, a: Any, b: Any) -> Any:
        """`total ± a @ b` is one op, so that matrix units can keep the sum."""
        if can_accumulate(total, a, b) and (isinstance(op, ast.Add) or a.dtype.is_float):
            return dot(a if isinstance(op, ast.Add) else -a, b, total)
        return OPERATORS[type(op)](total, a @ b)

    def evaluate_Compare(self, node: ast.Compare) -> Any:
        def compare(left: Any, at: int) -> Any:
            right = self.operand(node.comparators[at])
            result = OPERATORS[type(node.ops[at])](left, right)
            if at + 1 == len(node.ops):
                return result
            if isinstance(result, Tile) and result.shape:
                return result & compare(right, at + 1)
            return choose(self.scope, truth(result), lambda: compare(right, at + 1), lambda: False)

        return compare(self.operand(node.left), 0)

    def evaluate_BoolOp(self, node: ast.BoolOp) -> Any:
        is_or = isinstance(node.op, ast.Or)

        def go_on(at: int) -> Any:
            value = self.operand(node.values[at])
            if at + 1 == len(node.values):
                return value
            condition = truth(value)
            arms = [lambda: is_or if condition is value else value, lambda: go_on(at + 1)]
            return choose(self.scope, condition, *(arms if is_or else reversed(arms)))

        return go_on(0)

    def evaluate_IfExp(self, node: ast.IfExp) -> Any:
        then, otherwise = lambda: self.evaluate(node.body), lambda: self.evaluate(node.orelse)
        return choose(self.scope, self.condition(node.test), then, otherwise)

    def evaluate_Slice(self, node: ast.Slice) -> slice:
        return slice(*(each and self.operand(each) for each in (node.lower, node.upper, node.step)))

    def evaluate_key(self, node: ast.expr) -> Any:
        """The subscript of a tile or an array, in which a minus sign matters."""
        if isinstance(node, ast.Tuple):
            keys: list[Any] = []
            for item in node.elts:
                is_starred = isinstance(item, ast.Starred)
                keys += self.evaluate_all([item]) if is_starred else [self.evaluate_key(item)]
            return tuple(keys)
        if isinstance(node, ast.Slice):
            start, stop = (each and self.evaluate_key(each) for each in (node.lower, node.upper))
            return slice(start, stop, node.step and self.operand(node.step))
        value = self.operand(node)
        is_mask = isinstance(value, Tile) and value.dtype.kind == "b"
        return Signed(value) if _begins_with_sign(node) and not is_mask else value

    def subscript_parts(self, node: ast.Subscript) -> tuple[Any, Any]:
        """The object and its key. On an array, `x[i][j]` is `x[i, j]`."""
        leading: tuple[Any, ...] = ()
        if isinstance(node.value, ast.Subscript):
            owner, key = self.subscript_parts(node.value)
            leading = key if isinstance(key, tuple) else (key,)
            if not isinstance(owner, Array) or not all(map(_is_scalar, leading)):
                owner, leading = self.index(owner, key), ()
        else:
            owner = self.operand(node.value)
        key = self.evaluate_key(node.slice)
        is_ours = type(owner).__module__.startswith(__package__)
        if not is_ours and not (isinstance(owner, np.ndarray) and is_run_time(key)):
            return owner, without_signs(key)
        if not leading:
            return owner, key
        keys = key if isinstance(key, tuple) else (key,)
        if _picks_after_slice(keys):
            return owner.at[leading].view(), key
        return owner, (*leading, *keys)

    def index(self, owner: Any, key: Any) -> Any:
        if isinstance(owner, np.ndarray) and is_run_time(key):
            owner = as_tile(owner)
        return owner[key]

    def evaluate_Subscript(self, node: ast.Subscript) -> Any:
        return self.index(*self.subscript_parts(node))

    def evaluate_Call(self, node: ast.Call) -> Any:
        function, args = self.evaluate(node.func), self.evaluate_all(node.args)
        kwargs: dict[str, Any] = {}
        for each in node.keywords:
            more = {each.arg: self.evaluate(each.value)} if each.arg else self.operand(each.value)
            kwargs = dict(**kwargs, **more)
        return self.call(function, args, kwargs)

    def evaluate_JoinedStr(self, node: ast.JoinedStr) -> str | Text:
        parts, source = [], ""
        for each in node.values:
            part = self.evaluate(each)
            parts.append(part)
            is_value = isinstance(each, ast.FormattedValue) and not isinstance(part, str)
            source += f"{{{ast.unparse(each.value)}}}" if is_value else part  # type: ignore[attr-defined]
        return (
            source if all(isinstance(part, str) for part in parts) else Text(tuple(parts), source)
        )

    def evaluate_FormattedValue(self, node: ast.FormattedValue) -> Any:
        value = self.operand(node.value)
        if is_run_time(value) or isinstance(value, Text):
            if node.format_spec:
                raise TypeError("a run-time value cannot have a format specification")
            return value
        value = _CONVERSIONS.get(node.conversion, lambda same: same)(value)
        return format(value, self.evaluate(node.format_spec) if node.format_spec else "")

    def _comprehend(self, clauses: list[ast.comprehension], make: Callable[[], Any]) -> list[Any]:
        """Comprehensions run at compile time."""
        results = []

        def visit(at: int, items: Any) -> None:
            for item in limited(items):
                self.assign(clauses[at].target, item)
                if not all(self.condition(test) for test in clauses[at].ifs):
                    continue
                if at + 1 < len(clauses):
                    visit(at + 1, self.operand(clauses[at + 1].iter))
                else:
                    results.append(make())

        outer, items = self.scope, self.operand(clauses[0].iter)
        self.scope = Scope(outer.function, assigned_names(c.target for c in clauses), outer)
        try:
            visit(0, items)
        finally:
            inner, self.scope = self.scope, outer
        for name in (inner.variables.keys() - inner.local_names) & outer.variables.keys():
            raise SyntaxError(f"a comprehension cannot assign to `{name}`, which is set outside it")
        return results

    def evaluate_ListComp(self, node: ast.ListComp | ast.GeneratorExp | ast.SetComp) -> list[Any]:
        return self._comprehend(node.generators, lambda: self.evaluate(node.elt))

    def evaluate_GeneratorExp(self, node: ast.GeneratorExp) -> Iterator[Any]:
        return iter(self.evaluate_ListComp(node))

    def evaluate_SetComp(self, node: ast.SetComp) -> set[Any]:
        return set(self.evaluate_ListComp(node))

    def evaluate_DictComp(self, node: ast.DictComp) -> dict[Any, Any]:
        pair = node.key, node.value
        return dict(self._comprehend(node.generators, lambda: self.evaluate_all(pair)))


def _picks_after_slice(keys: tuple[Any, ...]) -> bool:
    """Whether an integer before `keys` would move an axis: `x[i, :, t]` is `x[i][:, t].T`."""
    has_tiles = any(isinstance(key, list) or shape_of(key) for key in without_signs(keys))
    return has_tiles and (keys[0] is None or keys[0] is ... or isinstance(keys[0], slice))


def _is_scalar(key: Any) -> bool:
    return isinstance(key, int) or (isinstance(key, Tile) and not key.shape)
