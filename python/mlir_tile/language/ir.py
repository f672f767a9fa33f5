"""Builds the text of tile IR, with the Python location of each op."""

from __future__ import annotations

import contextlib
import itertools
import re
from collections import deque
from collections.abc import Iterator, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TypeVar

from .dtypes import DType, weak_f32

T = TypeVar("T")

MAX_OPS = 200_000
"""The compiler's limit. It also bounds the trips of a loop that runs at compile time."""

Size = tuple[str, int]
"""One size of an array argument: the argument's name and the axis."""

_MUTABLE = (list, dict, set, deque, Iterator)
_VALUE_NAME = re.compile(r"%\d+")


def quote(text: str) -> str:
    """`text` as a string literal of MLIR."""
    data = text.encode(errors="backslashreplace")
    plain = (chr(b) if 32 <= b < 127 and b not in b'"\\' else f"\\{b:02X}" for b in data)
    return f'"{"".join(plain)}"'


def join(items: Sequence[object]) -> str:
    return ", ".join(map(str, items))


@dataclass(frozen=True)
class Location:
    """A place in Python source. Columns count bytes, from 1."""

    file: str
    line: int
    column: int
    caller: Location | None = None

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"

    def chain(self) -> list[Location]:
        """This place, and then those that called it."""
        return [self, *(self.caller.chain() if self.caller else ())]

    @property
    def ir(self) -> str:
        own = f"{quote(self.file)}:{self.line}:{self.column}"
        return f"callsite({own} at {self.caller.ir})" if self.caller else own


@dataclass
class Op:
    results: list[str]
    parts: Sequence[str | Block]
    location: Location
    is_pure: bool = False


@dataclass(eq=False)
class Block:
    ops: list[Op] = field(default_factory=list)
    cleanups: list[Op] = field(default_factory=list)
    """Ops that run last, before the terminator."""
    terminator: str = ""
    label: str = ""
    is_open: bool = False
    is_launch: bool = False
    pure_results: dict[str, str] = field(default_factory=dict)
    """The result of each pure op by its text, so that equal expressions are one value."""


class NotCompileTime(BaseException):
    """An op was emitted under `Builder.only_compile_time`. No handler of errors may catch it."""


_current: ContextVar[Builder] = ContextVar("builder")


def builder() -> Builder:
    """The builder of the kernel that is being compiled."""
    current = _current.get(None)
    if current is None:
        raise RuntimeError("this works only inside a function that is decorated with @kernel")
    return current


class Builder:
    """The state of one translation of a kernel."""

    def __init__(self, location: Location) -> None:
        self.location = location
        self.body = Block()
        self.float_type: DType = weak_f32
        """How Python floats are held at run time."""
        self.fastmath: tuple[str, ...] = ()
        self.threads: int | None = None
        """Replaces the thread count of every launch."""
        self.params: set[str] = set()
        self.sizes_behind: dict[str, frozenset[Size]] = {}
        """For each value, the sizes of arguments that it is computed from."""
        self.wanted_sizes: set[Size] = set()
        """The sizes that turned out to be needed at compile time."""
        self._open_blocks: list[Block] = []
        self._constants = Block()
        self._numbers = itertools.count()
        self._may_emit = True
        self._containers: dict[int, tuple[object, Block]] = {}

    @contextlib.contextmanager
    def activate(self) -> Iterator[None]:
        token = _current.set(self)
        try:
            with self.inside(self.body):
                yield
        finally:
            _current.reset(token)

    @contextlib.contextmanager
    def inside(self, block: Block) -> Iterator[Block]:
        """Appends ops to `block`, whose values are visible meanwhile."""
        self._open_blocks.append(block)
        block.is_open = True
        try:
            yield block
        finally:
            block.is_open = False
            self._open_blocks.pop()

    @contextlib.contextmanager
    def only_compile_time(self) -> Iterator[None]:
        saved, self._may_emit = self._may_emit, False
        try:
            yield
        finally:
            self._may_emit = saved

    @contextlib.contextmanager
    def using_fastmath(self, flags: tuple[str, ...]) -> Iterator[None]:
        saved, self.fastmath = self.fastmath, flags
        try:
            yield
        finally:
            self.fastmath = saved

    def own(self, value: T) -> T:
        """Notes where a container or an iterator was first seen, which is where it may change."""
        if isinstance(value, _MUTABLE):
            self._containers.setdefault(id(value), (value, self.block))
        return value

    def may_change(self, value: object) -> bool:
        return id(value) in self._containers and self._containers[id(value)][1] is self.block

    def check_mutable(self, value: object) -> None:
        """A change at compile time would happen once, however often its block runs."""
        if not isinstance(value, _MUTABLE):
            return
        if id(value) not in self._containers:
            raise TypeError(f"a kernel cannot change a {type(value).__name__} from outside it")
        if not self.may_change(value):
            raise TypeError(
                f"a run-time loop or condition cannot change this {type(value).__name__}; "
                "unroll(...) the loop, or assign a new value to the variable"
            )

    @property
    def block(self) -> Block:
        return self._open_blocks[-1]

    @property
    def is_on_device(self) -> bool:
        return any(block.is_launch for block in self._open_blocks)

    def require_device(self, subject: str) -> None:
        if not self.is_on_device:
            raise TypeError(f"{subject} only on the device, inside a loop over grid(...)")

    def new_name(self) -> str:
        if not self._may_emit:
            raise NotCompileTime
        number = next(self._numbers)
        if number > MAX_OPS:
            raise ValueError(f"the kernel has more than {MAX_OPS} operations")
        return f"%{number}"

    def emit(self, *parts: str | Block, results: int = 0) -> list[str]:
        """Appends an op that may have side effects, and returns the names of its results."""
        if not self._may_emit:
            raise NotCompileTime
        names = [self.new_name() for _ in range(results)]
        self.block.ops.append(Op(names, parts, self.location))
        return names

    def emit_pure(self, text: str) -> str:
        for block in self._open_blocks:
            if text in block.pure_results:
                return block.pure_results[text]
        return self._append_pure(self.block, text)

    def emit_constant(self, text: str) -> str:
        """Constants lead the function, so they are visible everywhere."""
        text = f"arith.constant {text}"
        return self._constants.pure_results.get(text) or self._append_pure(self._constants, text)

    def _append_pure(self, block: Block, text: str) -> str:
        name = block.pure_results[text] = self.new_name()
        block.ops.append(Op([name], [text], self.location, is_pure=True))
        operands = _VALUE_NAME.findall(text)
        self.sizes_behind[name] = frozenset().union(
            *(self.sizes_behind.get(operand, ()) for operand in operands)
        )
        return name

    def print_function(self, name: str, arguments: Sequence[str], location: Location) -> str:
        body = Block(self._constants.ops + self.body.ops, self.body.cleanups, "return")
        header = f"func.func @{name}(" + ",".join(f"\n    {text}" for text in arguments) + ")"
        return _print_op(Op([], [header, body], location), "", set()) + "\n"


def _print_op(op: Op, indent: str, used: set[str]) -> str:
    """Works backwards, so that `used` is complete when a definition is reached."""
    pieces = [f"loc({op.location.ir})"]
    for part in reversed(op.parts):
        if isinstance(part, Block):
            pieces.append(_print_block(part, op.location, indent, used))
        elif part:
            pieces.append(part)
            used.update(_VALUE_NAME.findall(part))
    if op.results:
        pieces.append(f"{join(op.results)} =")
    return indent + " ".join(reversed(pieces))


def _print_block(block: Block, location: Location, indent: str, used: set[str]) -> str:
    ops = block.ops + block.cleanups
    if block.terminator:
        ops.append(Op([], [block.terminator], location))
    lines = [f"{indent}}}"]
    for op in reversed(ops):
        if not op.is_pure or op.results[0] in used:
            lines.append(_print_op(op, indent + "  ", used))
    if block.label:
        lines.append(indent + block.label)
    return "{\n" + "\n".join(reversed(lines))
