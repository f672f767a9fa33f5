"""Static counts of machine code. Each instruction set is a module that satisfies `Isa`."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Protocol

from ..errors import BenchError


@dataclass(frozen=True)
class Counts:
    instructions: int
    registers: int
    spill_bytes: int
    local_bytes: int  # a thread's stack frame: spills, and arrays that are not in registers
    loads: Counter[int]  # of global memory, by width in bits
    stores: Counter[int]
    guarded_accesses: int
    branches: int  # conditional ones
    barriers: int
    # These two are by opcode.
    matrix_products: Counter[str] = field(default_factory=Counter)
    copies_to_shared: Counter[str] = field(default_factory=Counter)
    serialised: bool = False  # whether the assembler gave up overlapping the matrix products


class Isa(Protocol):
    emit: str  # the `--emit` kind that `count` reads
    has_predicates: bool  # whether one access can be guarded without a branch

    def describe(self) -> str:
        """Names the assembler and its version."""

    def count(self, assembly: str) -> dict[str, Counts]:
        """Assembles any compiler's output, and counts each kernel in it."""


def format_widths(accesses: Counter[int]) -> str:
    return "+".join(f"{n}x{bits}" for bits, n in sorted(accesses.items(), reverse=True)) or "0"


def split(heading: str, text: str) -> dict[str, str]:
    """Maps the name that each heading captures to the text under it."""
    pieces = re.split(heading, text)
    return dict(zip(pieces[1::2], pieces[2::2], strict=True))


def search(pattern: str, text: str) -> str:
    found = re.search(pattern, text)
    if not found:
        raise BenchError(f"expected '{pattern}' in:\n{text[:500]}")
    return found[1]
