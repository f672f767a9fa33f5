"""Assertions and printing."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from .conversion import convert
from .dtypes import bool_, i64
from .ir import builder, join, quote
from .tiles import Tile


@dataclass(frozen=True)
class Text:
    """An f-string with run-time values in it."""

    parts: tuple[Any, ...]
    source: str
    """The text with each such value as its expression, for where it cannot be printed."""

    def __str__(self) -> str:
        return self.source


def assert_at_run_time(condition: Any, message: str) -> None:
    if condition is not True:
        builder().emit(f"cf.assert {convert(condition, bool_).ref}, {quote(message)}")


def print_line(*items: Any, sep: str = " ") -> None:
    """`print` in a kernel: one line at run time, for each program."""
    values: list[Tile] = []

    def spell(item: Any) -> str:
        if isinstance(item, Tile):
            # The dialect prints integers as signed.
            values.append(convert(item, i64) if item.dtype.kind == "u" else item)
            return "{}"
        if isinstance(item, Text):
            return "".join(map(spell, item.parts))
        if type(item) is tuple:
            return f"({join(list(map(spell, item)))}{',' * (len(item) == 1)})"
        if type(item) is list:
            return f"[{join(list(map(spell, item)))}]"
        return str(item).replace("{", "{{").replace("}", "}}")

    text = f"tile.print {quote(spell(sep).join(map(spell, items)))}"
    if values:
        text += f", {join([v.ref for v in values])} : {join([v.type for v in values])}"
    builder().emit(text)
