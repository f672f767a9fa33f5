"""Loops that run at run time, and the variables that they carry."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from .branches import Action, choose
from .carrying import Form, Mismatch, flatten, form_of, ir_types, placeholder, rebuild, widen
from .conversion import convert
from .dtypes import bool_, index
from .indexing import index_names
from .ir import Block, builder, join
from .iteration import Grid, Range
from .overloads import any_of, negate
from .scope import BROKE, RESULT, RETURNED, Scope, Unavailable
from .tiles import Tile

Body = Callable[[Any], object]


class _Carried:
    """The variables that pass from one trip of a loop to the next."""

    def __init__(self, scope: Scope, names: Iterable[str]) -> None:
        self.scope, self.line = scope, builder().location.line
        self.initial = dict(scope.variables)
        self.forms: dict[str, Form] = {
            name: form_of(self.initial[name])
            for name in sorted(names)
            if name in self.initial and not isinstance(self.initial[name], Unavailable)
        }
        self.unchanged: set[str] = set()
        self.local_names: set[str] = set()

    @property
    def types(self) -> list[str]:
        return [type for form in self.forms.values() for type in ir_types(form)]

    def new_arguments(self) -> list[str]:
        return [builder().new_name() for _ in self.types]

    def enter(self, arguments: list[str]) -> None:
        names = iter(arguments)
        carried = {name: rebuild(form, names) for name, form in self.forms.items()}
        self.scope.variables = self.initial | carried

    def _settle(self, final: dict[str, Any]) -> bool:
        """Widens the forms to hold what a trip leaves behind; true if none had to change."""
        old = dict(self.forms)
        if RESULT in final and RESULT not in self.initial:
            self.initial[RESULT] = placeholder(final[RESULT])
            if not isinstance(final[RESULT], Unavailable):
                self.forms[RESULT] = form_of(final[RESULT])
        for name, form in old.items():
            value = final.get(name, Unavailable("is deleted in a loop"))
            try:
                if not isinstance(value, Unavailable):
                    self.forms[name] = widen(form, form_of(value))
                    continue
            except Mismatch as mismatch:
                value = Unavailable(f"changes its type in the loop on line {self.line}: {mismatch}")
            self.initial[name] = value
            del self.forms[name]
        return self.forms == old

    def trace(self, trip: Action) -> tuple[Block, list[str]]:
        """The body and its arguments. `total = 0` before a loop takes the type of what is added."""
        while True:
            arguments = self.new_arguments()
            with builder().inside(Block()) as block:
                self.enter(arguments)
                trip()
            final = self.scope.variables
            if self._settle(final):
                break
        with builder().inside(block):
            yielded = {name: flatten(form, final[name]) for name, form in self.forms.items()}
        received = iter(arguments)
        self.unchanged = {n for n, own in yielded.items() if own == [next(received) for _ in own]}
        self.local_names = final.keys() - self.initial.keys()
        names = [name for own in yielded.values() for name in own]
        block.terminator = f"scf.yield {join(names)} : {join(self.types)}" if names else "scf.yield"
        return block, arguments

    def bind_initial(self, arguments: list[str]) -> str:
        values = [n for name, form in self.forms.items() for n in flatten(form, self.initial[name])]
        return join([f"{name} = {value}" for name, value in zip(arguments, values, strict=True)])

    def leave(self, results: list[str]) -> None:
        self.enter(results)
        variables = self.scope.variables
        variables.update((name, self.initial[name]) for name in self.unchanged)
        reason = f"is first assigned in the loop on line {self.line}; give it a value before that"
        variables.update(dict.fromkeys(self.local_names, Unavailable(reason)))


def run_while(scope: Scope, names: set[str], test: Callable[[], bool | Tile], body: Action) -> None:
    """`names` includes the flags of the exits that the body has."""

    def trip() -> None:
        scope.variables.update({BROKE: False, RETURNED: False})
        body()

    carried = _Carried(scope, {*names, RESULT})
    after, arguments = carried.trace(trip)
    types = carried.types
    after.label = f"^bb0({join([f'{a}: {t}' for a, t in zip(arguments, types, strict=True)])}):"

    arguments = carried.new_arguments()
    with builder().inside(Block()) as before:
        carried.enter(arguments)
        has_left = any_of(scope.variables[flag] for flag in (BROKE, RETURNED))
        goes_on = convert(choose(scope, negate(has_left), test, lambda: False), bool_)
        before.terminator = f"scf.condition({goes_on.ref}) {join(arguments)} : {join(types)}"
    header = f"scf.while ({carried.bind_initial(arguments)}) : ({join(types)}) -> ({join(types)})"
    carried.leave(builder().emit(header, before, "do", after, results=len(types)))


def run_for(scope: Scope, names: set[str], numbers: Range, body: Body) -> None:
    """A loop without `break` or `return`."""
    numbers, counter = numbers.ascending(), builder().new_name()
    carried = _Carried(scope, names)
    block, arguments = carried.trace(lambda: body(numbers.item(Tile(counter, index, ()))))
    start, stop, step = (index_names([n]) for n in (numbers.start, numbers.stop, numbers.step))
    header = f"scf.for {counter} = {start} to {stop} step {step}"
    if arguments:
        header += f" iter_args({carried.bind_initial(arguments)}) -> ({join(carried.types)})"
    carried.leave(builder().emit(header, block, results=len(arguments)))


def run_for_with_exits(scope: Scope, names: set[str], numbers: Range, body: Body) -> None:
    counter, count = f"<trip {builder().new_name()}>", numbers.count

    def trip() -> None:
        number = scope.variables[counter]
        scope.variables[counter] = number + 1
        body(numbers.item(numbers.start + number * numbers.step))

    scope.variables[counter] = 0
    run_while(scope, {*names, counter}, lambda: scope.variables[counter] < count, trip)
    del scope.variables[counter]


def run_grid(scope: Scope, names: set[str], grid: Grid, body: Body) -> None:
    line = builder().location.line
    reason = (
        f"is assigned in the grid on line {line}, whose programs are independent: none sees what "
        "another assigned, and neither does the host; use a new name, or an array"
    )
    outside = scope.variables | dict.fromkeys(names, Unavailable(reason))
    with grid.launch() as item:
        scope.variables = dict(outside)
        body(item)
        if scope.variables[BROKE] is not False or scope.variables[RETURNED] is not False:
            raise TypeError("a program cannot stop the others of its grid; use `continue`")
    scope.variables = outside
