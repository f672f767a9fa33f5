"""Branches and device accesses in our AIR, beside the output of Apple's compiler."""

import os
import re
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from .cases import Case
from .errors import Unavailable
from .isa import split
from .report import Report, judge
from .toolchain import Toolchain, run

_REFERENCE_TYPES = {"f16": "float16", "f32": "float32"}
_REFERENCE_ARMS = {"frozen": "meTile", "range_aware": "meTile, range-aware"}


@dataclass(frozen=True)
class Counts:
    branches: int  # conditional ones
    vector: int  # loads and stores of device memory
    scalar: int


def count(air: str) -> dict[str, Counts]:
    """Counts each kernel of any compiler's AIR."""
    counts = {}
    for name, text in split(r"(?m)^define void @(\w+)", air).items():
        body = text[text.index("\n") : text.index("\n}")]
        accesses = re.findall(r"\b(?:load|store) (?:volatile )?(<?).*addrspace\(1\)\*", body)
        calls = re.findall(r"\bcall .*addrspace\(1\)\*", body)
        counts[name] = Counts(
            branches=len(re.findall(r"\b(?:br i1|switch) ", body)),
            vector=accesses.count("<"),
            scalar=accesses.count("") + len(calls),
        )
    return counts


def _judge(width: str, counts: Counts) -> str:
    if width == "1024":
        met = counts.branches <= 1 and counts.vector <= 3 and counts.scalar == 0
        return f"at most 1, 3 and 0, {judge(met)}"
    met = counts.branches <= 4 and counts.vector + counts.scalar <= 12
    return f"at most 4, and 12 accesses, {judge(met)}"


def _count_references(folder: Path, element: str, width: str) -> dict[str, Counts]:
    counts = {}
    for arm, name in _REFERENCE_ARMS.items():
        file = folder / f"rmsnorm_{_REFERENCE_TYPES[element]}_32x{width}_{arm}_register4.ll"
        (counts[name],) = count(file.read_text()).values()
    return counts


def measure(tools: Toolchain, cases: Sequence[Case]) -> Report:
    cases = [case for case in cases if case.example == "rmsnorm"]
    if not cases:
        raise Unavailable("the air part counts only RMSNorm")
    tools = replace(tools, chip="apple")
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "kernels.ll")
        run(*tools.compile_command(tools.source(cases[0]), "air", output))
        ours = count(output.read_text())

    folder = os.environ.get("TILE_REFERENCE_DIR")
    references = Path(folder, "apple") if folder else None
    rows = []
    for case in cases:
        _, element, width = case.entry.split("_")
        versions = {"mlir-tile": ours[case.entry]}
        if references:
            versions |= _count_references(references, element, width)
        for name, c in versions.items():
            entry, goal = (f"`{case.entry}`", _judge(width, c)) if name == "mlir-tile" else ("", "")
            rows.append((entry, name, c.branches, c.vector, c.scalar, goal))

    report = Report()
    report.add_text(
        f"Static counts of AIR: {tools.describe()}"
        + ("." if references else ". TILE_REFERENCE_DIR is not set, so meTile's are left out.")
    )
    report.add_table(["Kernel", "Compiler", "Branches", "Vector", "Scalar", "Goal"], rows)
    return report
