"""The form of a generated program: a tree of ops, each of which is little more than its text."""

import math
import re
from dataclasses import dataclass, field, replace

from tilegen.grain import PRECISION, Grain


@dataclass(frozen=True)
class Type:
    """A tile, or without a shape a scalar."""

    element: str
    shape: tuple = ()

    def __str__(self):
        sizes = "".join(f"{size}x" for size in self.shape)
        return f"tensor<{sizes}{self.element}>" if sizes else self.element

    def of(self, element):
        return Type(element, self.shape)

    @property
    def scalar(self):
        return Type(self.element)

    @property
    def rank(self):
        return len(self.shape)

    @property
    def count(self):
        return math.prod(self.shape)

    @property
    def is_float(self):
        return self.element in PRECISION

    @property
    def bits(self):
        return 64 if self.element == "index" else int(self.element.lstrip("bfi"))

    def wrap(self, number):
        """The signed integer that has the low bits of `number`."""
        half = 1 << self.bits - 1
        return (number + half) % (2 * half) - half

    def spell(self, number):
        """`number` as a literal of the element type."""
        if self.element == "i1":
            return "true" if number else "false"
        return f"{number:.10e}" if self.is_float else str(self.wrap(number))

    def write_constant(self, number):
        if self.shape:
            return f"arith.constant dense<{self.spell(number)}> : {self}"
        return f"arith.constant {self.spell(number)}" + (f" : {self}" if self.bits > 1 else "")


@dataclass(frozen=True)
class MemRefType:
    """None stands for a dynamic size, stride or offset, and as `strides` for the identity layout."""

    element: str
    shape: tuple
    strides: tuple | None = None
    offset: int | None = 0

    def __str__(self):
        text = "".join(f"{size}x" for size in self.shape) + self.element
        if self.strides is not None:
            text += f", strided<{list(self.strides)}, offset: {self.offset}>"
        return f"memref<{text.replace('None', '?')}>"


@dataclass(eq=False)
class Value:
    name: str
    type: Type | MemRefType
    # For floats: what is certain of them.
    grain: Grain | None = None
    # For integers: a guess at the least and the greatest, so that tests can aim at the edges.
    span: tuple = (0, 8)
    # Whether any other value of its type and grain would leave the program valid.
    is_free: bool = False
    is_used: bool = False

    def __str__(self):
        return self.name


@dataclass(eq=False)
class Op:
    results: list
    # Text, and regions as lists of ops.
    parts: list
    has_effect: bool = False
    # Whether the program would be invalid without it.
    is_pinned: bool = False
    # If set, its only region is printed as a function, which it calls. The values from this
    # number on are the function's own.
    first_inner: int | None = None

    @property
    def regions(self):
        return [part for part in self.parts if not isinstance(part, str)]

    def list_names(self):
        """Each value that it or its regions mention, results aside."""
        names = []
        for part in self.parts:
            if isinstance(part, str):
                names += re.findall(r"%\w+", part)
            else:
                names += [name for op in part for name in op.list_names()]
        return names

    def is_needed(self):
        return self.has_effect or any(op.is_needed() for ops in self.regions for op in ops)

    def map_regions(self, function):
        parts = [part if isinstance(part, str) else function(part) for part in self.parts]
        return replace(self, parts=parts)


def remove_dead_ops(ops):
    kept, live = [], set()
    for op in reversed(ops):
        if op.is_pinned or op.is_needed() or any(value.name in live for value in op.results):
            kept.append(op.map_regions(remove_dead_ops))
            live.update(kept[-1].list_names())
    return kept[::-1]


def walk(ops):
    for op in ops:
        yield op
        for region in op.regions:
            yield from walk(region)


def _list_results(ops):
    return {value.name for op in walk(ops) for value in op.results}


@dataclass
class Parameter:
    value: Value
    # As tiletest takes it.
    argument: object
    # How far an output may be from the reference's, relatively. None: it is unspecified.
    tolerance: float | None = 0


@dataclass
class Case:
    """An entry and its arguments."""

    ops: list = field(default_factory=list)
    parameters: list = field(default_factory=list)
    # By name, in the order of their making.
    values: dict = field(default_factory=dict)
    atomic_bits: int = 0

    def with_ops(self, ops):
        """The case with another body, less all that this does not need."""
        ops = remove_dead_ops(ops)
        names = {name for op in ops for name in op.list_names()}
        used = [parameter for parameter in self.parameters if parameter.value.name in names]
        return replace(self, ops=ops, parameters=used)

    def __str__(self):
        functions = []
        signature = declare(parameter.value for parameter in self.parameters)
        body = self._write([*self.ops, Op([], ["return"])], "  ", functions)
        return "".join(functions) + f"func.func @generated({signature}) {{\n{body}}}\n"

    def _write(self, ops, indent, functions):
        text = ""
        for op in ops:
            text += indent + (f"{join(op.results)} = " if op.results else "")
            for part in op.parts if op.first_inner is None else [self._outline(op, functions)]:
                is_text = isinstance(part, str)
                text += (
                    part if is_text else f"\n{self._write(part, indent + '  ', functions)}{indent}"
                )
            text += "\n"
        return text

    def _outline(self, call, functions):
        (body,) = call.regions
        # The host's ops and parameters may be newer than the call.
        outer = set(list(self.values)[: call.first_inner])
        outer |= _list_results(self.ops) - _list_results(body)
        outer |= {parameter.value.name for parameter in self.parameters}
        inputs = [self.values[name] for name in dict.fromkeys(call.list_names()) if name in outer]
        text, outputs = self._write(body, "  ", functions), join_types(call.results)
        name = f"@called{len(functions)}"
        functions.append(
            f"func.func private {name}({declare(inputs)}) -> ({outputs}) {{\n{text}}}\n"
        )
        return f"func.call {name}({join(inputs)}) : ({join_types(inputs)}) -> ({outputs})"


def join(items):
    return ", ".join(map(str, items))


def join_types(values):
    return join(value.type for value in values)


def declare(values):
    return join(f"{value}: {value.type}" for value in values)
