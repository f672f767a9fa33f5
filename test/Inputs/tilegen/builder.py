"""The state of one program in the making, and the ways to get an operand."""

import math
import random
from contextlib import contextmanager
from dataclasses import dataclass, field

import numpy as np

from tilegen.grain import TAME, Grain
from tilegen.ir import Case, Op, Parameter, Type, Value, join, join_types

INTEGERS = ("i1", "i8", "i16", "i32", "i64", "index")
FLOATS = ("f16", "bf16", "f32", "f64")
SIZES = (1, 2, 3, 4, 4, 5, 7, 8, 8, 12, 16, 16, 17, 24, 31, 32, 32, 33, 48, 64, 65, 100, 128, 129)
LONG_SIZES = (192, 255, 256, 300, 512, 1000, 1024)


@dataclass
class Rule:
    function: object
    weight: float
    on_host: bool


# Each adds one statement to the builder that it is given.
RULES = []
# Each gives a new value of the type that it is asked for, or None.
SOURCES = []


def rule(weight, on_host=False):
    return lambda function: RULES.append(Rule(function, weight, on_host)) or function


def source(weight, on_host=False):
    return lambda function: SOURCES.append(Rule(function, weight, on_host)) or function


@dataclass
class Launch:
    extents: list
    ids: list
    # The host's ops, to which the launch is added when its body is done.
    host: list
    # How the programs share each storage that they touch: see buffers.py.
    roles: dict = field(default_factory=dict)

    @property
    def programs(self):
        return math.prod(max(extent, 0) for extent in self.extents)


class Builder:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.case = Case()
        self.ops = self.case.ops
        self.launch = None
        # The free values and the buffers that are in scope.
        self.pool, self.buffers = [], []
        self.depth = 0
        # How often the current block runs in one program, at most.
        self.trips = 1
        # A program has few types and sizes, and favours some rules, so that its ops meet.
        self.elements = self.random.choices(INTEGERS + FLOATS, (1, 4, 3, 8, 3, 3, 4, 3, 8, 1), k=3)
        self.sizes = [*self.random.choices(SIZES, k=3), self.pick(SIZES + LONG_SIZES)]
        self.max_elements = self.pick((64, 64, 128, 128, 256, 256, 256, 512, 1024))
        if self.chance(0.01):
            self.max_elements = 4096
        # Most faults show in small programs, of which many more can run.
        self.max_values = self.pick((20, 20, 25, 25, 30, 30, 40, 40, 50, 100))
        self._weights = {id(entry): entry.weight * self.pick((0.2, 1, 1, 3)) for entry in RULES}

    def chance(self, probability):
        return self.random.random() < probability

    def pick(self, options):
        """One of a sequence, or one word of a string."""
        return self.random.choice(options.split() if isinstance(options, str) else options)

    def between(self, least, greatest):
        return self.random.randint(least, greatest)

    def make_numpy_generator(self):
        return np.random.default_rng(self.random.getrandbits(32))

    def pick_shape(self, rank=None):
        if not self.launch:
            return ()
        rank = self.pick((0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 4)) if rank is None else rank
        shape = self.random.choices(self.sizes, k=rank)
        while math.prod(shape) > self.max_elements:
            axis = self.random.randrange(rank)
            shape[axis] = self.pick([size for size in SIZES if size <= max(shape[axis] // 2, 1)])
        return tuple(shape)

    def pick_integer(self, type_, near=(0, 8)):
        """A small number, one at an end of `near`, or one at which something wraps."""
        small = self.pick((-3, -1, 0, 1, 1, 2, 2, 3, 4, 4, 5, 7, 8, 15, 16, 32, 100))
        edge = self.pick(near) + self.pick((-1, 0, 0, 1))
        power = 1 << self.pick((7, 8, 15, 16, 24, 31, 32, type_.bits - 1, max(type_.bits - 2, 0)))
        huge = self.pick((1, -1)) * power + self.between(-2, 2)
        return type_.wrap(self.pick((small, small, small, edge, edge, huge)))

    def make_value(self, type_, **facts):
        value = Value(f"%v{len(self.case.values)}", type_, **facts)
        self.case.values[value.name] = value
        return value

    def make_like(self, value, type_=None):
        return self.make_value(type_ or value.type, grain=value.grain, span=value.span)

    def add(self, results, *parts, **flags):
        self.ops.append(Op(results, list(parts), **flags))

    def emit(self, text, type_, **facts):
        """The result of a new op that has no effect."""
        result = self.make_value(type_, **facts)
        self.add([result], text)
        return result

    def emit_like(self, text, value, type_=None):
        """The same, for an op that only moves the elements of `value`."""
        return self.emit(text, type_ or value.type, grain=value.grain, span=value.span)

    def apply(self, name, *operands, **facts):
        """An op whose operands and result have one type."""
        type_ = operands[0].type
        return self.emit(f"{name} {join(operands)} : {type_}", type_, **facts)

    def compare(self, predicate, left, right):
        name = "arith.cmpf" if left.type.is_float else "arith.cmpi"
        return self.emit(f"{name} {predicate}, {left}, {right} : {left.type}", left.type.of("i1"))

    def select(self, condition, yes, no):
        types = f"{condition.type}, {yes.type}" if condition.type.shape else yes.type
        grain = yes.grain and yes.grain | no.grain
        span = min(yes.span + no.span), max(yes.span + no.span)
        text = f"arith.select {condition}, {yes}, {no} : {types}"
        return self.emit(text, yes.type, grain=grain, span=span)

    def end_block(self, name, values=()):
        operands = f" {join(values)} : {join_types(values)}" if values else ""
        self.add([], name + operands, is_pinned=True)

    def constant(self, number, type_):
        return self.emit(type_.write_constant(number), type_, **_describe(number, type_))

    def index(self, number):
        return self.constant(number, Type("index"))

    def argument(self, number, type_):
        """A scalar that the compiler does not know."""
        if self.chance(0.1):
            literal = type_.write_constant(number).removeprefix("arith.constant ")
            text = f'tile.param "p{len(self.case.values)}" default {literal}'
            return self.emit(text, type_, **_describe(number, type_))
        value = self.make_value(type_, **_describe(number, type_))
        self.case.parameters.append(Parameter(value, type_.spell(number)))
        return value

    def number(self, number, type_):
        """`number` in each element, known to the compiler or not."""
        if self.chance(0.6):
            return self.constant(number, type_)
        return self.splat(self.argument(number, type_.scalar), type_.shape)

    def splat(self, scalar, shape):
        type_ = Type(scalar.type.element, shape)
        text = f"tile.broadcast {scalar} : {scalar.type} -> {type_}"
        return self.emit_like(text, scalar, type_) if shape else scalar

    def share(self, *values):
        """Offers values to later statements."""
        for value in values:
            value.is_free = True
            if value not in self.pool:
                self.pool.append(value)

    def find(self, accepts):
        """A value in scope whose type passes, or None. Unused and recent ones are likelier."""
        found = [value for value in self.pool if accepts(value.type)]
        if not found:
            return None
        weights = [(rank + 2) * (1 if value.is_used else 8) for rank, value in enumerate(found)]
        (value,) = self.random.choices(found, weights)
        value.is_used = True
        return value

    def get(self, type_):
        """Some value of the type."""
        value = self.chance(0.7) and self.find(lambda other: other == type_)
        while not value:
            value = self._choose(SOURCES)(self, type_)
        self.share(value)
        value.is_used = True
        return value

    def get_any(self, elements=None, least_rank=0):
        """Some value of one of `elements`."""

        def accepts(type_):
            return type_.rank >= least_rank and (not elements or type_.element in elements)

        # Scalars abound, but tiles are what is to be tested.
        value = self.chance(0.7) and self.find(lambda type_: type_.shape and accepts(type_))
        if value := value or (self.chance(0.6) and self.find(accepts)):
            return value
        shape = self.pick_shape()
        shape = shape if len(shape) >= least_rank else self.pick_shape(least_rank)
        usual = [element for element in self.elements if not elements or element in elements]
        return self.get(Type(self.pick(usual or [e for e in elements if e != "f64"]), shape))

    def fit(self, value, grain=TAME):
        """`value`, or if it is a float past `grain` one that depends on it and is tame."""
        type_ = value.type
        if not type_.is_float or value.grain <= grain:
            return value
        if value.grain.is_finite and value.grain.bound < 2**30 and self.chance(0.7):
            whole = type_.of("i32")
            rounded = self.emit(f"arith.fptosi {value} : {type_} to {whole}", whole)
            small = self.apply("arith.remsi", rounded, self.constant(5, whole))
            return self.emit(f"arith.sitofp {small} : {whole} to {type_}", type_, grain=Grain(4))
        value = self.apply("arith.maxnumf", value, self.constant(-4, type_))
        value = self.apply("arith.minnumf", value, self.constant(4, type_))
        return self.apply("math.floor", value, grain=Grain(4))

    def add_statements(self, count):
        for number in range(count):
            if not number or len(self.case.values) < self.max_values:
                self._choose(RULES)(self)

    @contextmanager
    def block(self, trips=1):
        """Ops go to a new list, and what they define goes out of scope afterwards."""
        outer = self.ops, self.pool, self.buffers, self.depth, self.trips
        self.ops, self.pool, self.buffers = [], list(self.pool), list(self.buffers)
        self.depth, self.trips = self.depth + 1, self.trips * max(trips, 1)
        yield self.ops
        # Arguments are in scope everywhere.
        arguments = [buffer for buffer in self.buffers if buffer.is_argument]
        self.ops, self.pool, self.buffers, self.depth, self.trips = outer
        self.buffers += [buffer for buffer in arguments if buffer not in self.buffers]

    def _choose(self, rules):
        rules = [entry for entry in rules if self.launch or entry.on_host]
        weights = [self._weights.get(id(entry), entry.weight) for entry in rules]
        return self.random.choices(rules, weights)[0].function


def _describe(number, type_):
    if type_.is_float:
        return {"grain": Grain(abs(number), number.as_integer_ratio()[1].bit_length() - 1)}
    return {"span": (type_.wrap(number),) * 2}
