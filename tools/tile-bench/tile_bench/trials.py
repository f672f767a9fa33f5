"""One run of a case on given inputs, and what the reference interpreter makes of it."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .arrays import Array, find_mismatch, make_input
from .cases import Case, Sizes, describe
from .toolchain import Toolchain

# A memref's contents, by the number of its parameter.
Buffers = dict[int, Array]


@dataclass(frozen=True)
class Trial:
    case: Case
    sizes: Sizes
    offset: int = 0  # how many elements past an aligned address each buffer starts
    in_place: bool = False

    def __str__(self) -> str:
        words = [describe(self.sizes)]
        words += ["misaligned"] * bool(self.offset) + ["in place"] * self.in_place
        return f"{self.case.entry} ({', '.join(words)})"

    def owner(self, parameter: int) -> int:
        """The first parameter that is given the same buffer."""
        pair = self.case.in_place
        return pair[0] if self.in_place and pair and parameter == pair[1] else parameter

    def make_inputs(self) -> Buffers:
        random = np.random.default_rng(0)
        return {
            number: make_input(memref, self.sizes, random)
            for number, memref in self.case.memrefs.items()
            if self.owner(number) == number
        }

    def run(self, tools: Toolchain, inputs: Buffers, scratch: Path, *options: str) -> Buffers:
        """Calls `tile-run` with `options`, and returns the buffers as it left them."""
        for number, array in inputs.items():
            np.save(scratch / f"in{number}.npy", array)
        placement = f"@{self.offset}" if self.offset else ""
        arguments = [
            f"{scratch}/in{self.owner(i)}.npy{placement}" if i in self.case.memrefs else repr(p)
            for i, p in enumerate(self.case.parameters)
        ]
        tools.tile_run(self.case, *options, f"--output-dir={scratch}", "--", *arguments)
        return {number: np.load(scratch / f"arg{number}.npy") for number in inputs}

    def run_reference(self, tools: Toolchain, inputs: Buffers, scratch: Path) -> Buffers:
        return self.run(tools, inputs, scratch, "--target=reference")

    def emulate(
        self, tools: Toolchain, inputs: Buffers, scratch: Path, *options: str
    ) -> tuple[Buffers, dict[str, int]]:
        """Returns the buffers, and the emulator's statistics."""
        stats = scratch / "stats.json"
        engine = (f"--target={tools.chip}", "--emulate", f"--stats={stats}")
        return self.run(tools, inputs, scratch, *engine, *options), json.loads(stats.read_text())

    def find_mismatch(self, actual: Buffers, expected: Buffers) -> str | None:
        for number, array in expected.items():
            dtype = self.case.memrefs[number].dtype
            if mismatch := find_mismatch(actual[number], array, dtype, self.case.tolerance):
                return f"argument {number}: {mismatch}"
        return None


def trials_of(case: Case) -> Iterator[Trial]:
    for sizes in case.checked:
        yield Trial(case, sizes)
    yield Trial(case, case.typical, offset=3)
    if case.in_place:
        yield Trial(case, case.typical, in_place=True)
