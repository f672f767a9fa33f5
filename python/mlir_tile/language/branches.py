"""Conditions that only the run time can decide."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from .carrying import Form, Mismatch, common_form, flatten, ir_types, is_same, placeholder, rebuild
from .conversion import convert
from .dtypes import bool_
from .guards import MISSING
from .ir import Block, builder, join
from .scope import EXITS, RESULT, RETURNED, Scope, Unavailable
from .tiles import Tile

Action = Callable[[], object]

_CHOSEN = "<chosen>"
_MAX_SPECULATED_OPS = 8


@dataclass
class _Arm:
    block: Block
    variables: dict[str, Any]

    def ignores(self, name: str) -> bool:
        """Whether nothing that runs after this arm will read the variable."""
        if name in EXITS:
            return False
        if name == RESULT:
            return name not in self.variables
        if self.variables.get(RETURNED) is True:
            return True
        is_unset = isinstance(self.variables.get(name, Unavailable("")), Unavailable)
        return is_unset and any(self.variables.get(flag) is True for flag in EXITS)

    @property
    def is_cheap(self) -> bool:
        ops = self.block.ops
        is_scalar = all(op.is_pure and "tensor<" not in str(op.parts[0]) for op in ops)
        return is_scalar and len(ops) <= _MAX_SPECULATED_OPS


def _run_arm(scope: Scope, before: dict[str, Any], action: Action) -> _Arm:
    scope.variables = dict(before)
    with builder().inside(Block()) as block:
        action()
    return _Arm(block, scope.variables)


def _merge_variable(name: str, yes: _Arm, no: _Arm) -> Form | Unavailable:
    line = builder().location.line
    for arm, other in (yes, no), (no, yes):
        value = other.variables.get(name, MISSING)
        if (
            arm.ignores(name)
            and value is not MISSING
            and not is_same(arm.variables.get(name, MISSING), value)
        ):
            arm.variables[name] = placeholder(value)
            break
    values = [arm.variables.get(name, MISSING) for arm in (yes, no)]
    for value in values:
        if isinstance(value, Unavailable):
            return value
    if any(value is MISSING for value in values):
        return Unavailable(f"is assigned on only one side of the run-time condition on line {line}")
    try:
        return common_form(*values)
    except Mismatch as mismatch:
        return Unavailable(f"differs between the sides of the condition on line {line}: {mismatch}")


def _select(condition: Tile, yes: str, no: str, type: str) -> str:
    """Spells `and` and `or` as such, since the compiler learns bounds from those."""
    true, false = convert(True, bool_).ref, convert(False, bool_).ref
    if yes == no:
        return yes
    if (yes, no) == (true, false):
        return condition.ref
    if no == false:
        return builder().emit_pure(f"arith.andi {condition.ref}, {yes} : i1")
    if yes == true:
        return builder().emit_pure(f"arith.ori {condition.ref}, {no} : i1")
    return builder().emit_pure(f"arith.select {condition.ref}, {yes}, {no} : {type}")


def _emit(condition: Tile, arms: list[_Arm], forms: dict[str, Form]) -> list[str]:
    types = [type for form in forms.values() for type in ir_types(form)]
    yields = []
    for arm in arms:
        with builder().inside(arm.block):
            names = (flatten(form, arm.variables[name]) for name, form in forms.items())
            yields.append(list(itertools.chain(*names)))
    if all(arm.is_cheap for arm in arms) and not any("<" in type for type in types):
        builder().block.ops += arms[0].block.ops + arms[1].block.ops
        return [_select(condition, *each) for each in zip(*yields, types, strict=True)]
    for arm, values in zip(arms, yields, strict=True):
        arm.block.terminator = f"scf.yield {join(values)} : {join(types)}" if types else ""
    header = f"scf.if {condition.ref}" + (f" -> ({join(types)})" if types else "")
    return builder().emit(header, arms[0].block, "else", arms[1].block, results=len(types))


def branch(scope: Scope, condition: bool | Tile, then: Action, otherwise: Action) -> None:
    """Runs one action or the other, and leaves in `scope` what either assigned."""
    if isinstance(condition, bool):
        (then if condition else otherwise)()
        return
    before = scope.variables
    yes, no = (_run_arm(scope, before, action) for action in (then, otherwise))
    scope.variables, forms = {}, {}
    for name in yes.variables | no.variables:
        merged = _merge_variable(name, yes, no)
        if isinstance(merged, Unavailable):
            scope.variables[name] = merged
        else:
            forms[name] = merged
    results = iter(_emit(condition, [yes, no], forms))
    scope.variables.update((name, rebuild(form, results)) for name, form in forms.items())


def choose(scope: Scope, condition: bool | Tile, then: Action, otherwise: Action) -> Any:
    """The value of one action or the other."""

    def keep(action: Action) -> None:
        value = action()
        scope.variables[_CHOSEN] = value

    branch(scope, condition, lambda: keep(then), lambda: keep(otherwise))
    value = scope.variables.pop(_CHOSEN)
    if isinstance(value, Unavailable):
        raise TypeError(f"the value {value.reason}")
    return value


def unless_left(scope: Scope, action: Action) -> None:
    """Runs `action` where no `continue`, `break` or `return` has been met."""
    flag = next((flag for flag in EXITS if scope.variables[flag] is not False), None)
    if flag is None:
        action()
        return

    def go_on() -> None:
        scope.variables[flag] = False
        unless_left(scope, action)

    branch(scope, scope.variables[flag], lambda: scope.variables.update({flag: True}), go_on)
