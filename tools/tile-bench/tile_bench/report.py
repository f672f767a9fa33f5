"""Results as Markdown, for the terminal and for the marked places of a page."""

import re
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from .chart import Chart
from .errors import BenchError


@dataclass
class Report:
    """What one part of the benchmark found."""

    blocks: list[str] = field(default_factory=list)
    chart: Chart | None = None
    failed: bool = False  # our code was wrong or did not run; a missed goal is no failure

    def add_text(self, text: str) -> None:
        self.blocks.append(textwrap.fill(text, 100, break_on_hyphens=False))

    def add_list(self, items: Iterable[str]) -> None:
        if lines := [f"- {' '.join(item.split())}" for item in items]:
            self.blocks.append("\n".join(lines))

    def add_table(self, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        cells = [[str(cell) for cell in row] for row in (header, *rows)]
        widths = [max(3, *map(len, column)) for column in zip(*cells, strict=True)]
        cells.insert(1, ["-" * width for width in widths])
        lines = ("| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in cells)
        self.blocks.append("\n".join(lines))

    def __str__(self) -> str:
        return "\n\n".join(self.blocks)


def judge(met: bool) -> str:
    return "met" if met else "**missed**"


class Page:
    """A Markdown file in which each part owns the text between two comments."""

    def __init__(self, path: Path, parts: Iterable[str]) -> None:
        self._path = path
        for part in parts:
            self._split(part)

    def update(self, part: str, report: Report) -> None:
        before, after = self._split(part)
        body = str(report)
        if report.chart:
            image = self._path.with_name(f"{self._path.stem}-{part}.svg")
            image.write_text(report.chart.to_svg(), encoding="utf-8")
            body += f"\n\n![{report.chart.title}]({image.name})"
        self._path.write_text(f"{before}\n\n{body}\n\n{after}", encoding="utf-8")

    def _split(self, part: str) -> tuple[str, str]:
        begin, end = f"<!-- tile-bench {part} -->", f"<!-- end of {part} -->"
        try:
            text = self._path.read_text(encoding="utf-8")
        except UnicodeDecodeError:
            raise BenchError(f"{self._path} is not UTF-8; save it as UTF-8") from None
        found = re.fullmatch(f"(.*?{begin}).*?({end}.*)", text, re.DOTALL)
        if not found:
            raise BenchError(f"{self._path} has no '{begin}' followed by '{end}'")
        return found[1], found[2]
