"""A folder with all that the device part needs, which `python3 FOLDER` runs."""

import json
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ..cases import CASES, Case
from ..errors import BenchError
from ..toolchain import Toolchain, find_vendor_tool, run
from ..trials import Buffers, Trial, trials_of

_MANIFEST = "tile-bench.json"

_MAIN = """\
import sys
from pathlib import Path

from tile_bench.cli import bundle_main

sys.exit(bundle_main(Path(__file__).resolve().parent))
"""


@dataclass(frozen=True)
class Bundle:
    folder: Path

    @staticmethod
    def write(tools: Toolchain, cases: Sequence[Case], folder: Path) -> "Bundle":
        """Touches `folder` only once everything has been made."""
        if folder.exists() and any(folder.iterdir()) and not (folder / _MANIFEST).exists():
            raise BenchError(f"{folder} is neither empty nor a bundle")
        with tempfile.TemporaryDirectory() as staging, tempfile.TemporaryDirectory() as scratch:
            Bundle(Path(staging, "bundle"))._fill(tools, cases, Path(scratch))
            shutil.copytree(Path(staging, "bundle"), folder, dirs_exist_ok=True)
        return Bundle(folder)

    @property
    def description(self) -> str:
        return str(self._read_manifest()["description"])

    @property
    def cases(self) -> list[Case]:
        entries = self._read_manifest()["entries"]
        return [case for case in CASES if case.entry in entries]

    @property
    def mock_environment(self) -> dict[str, str]:
        """The mock driver cannot run machine code, so it is given the kernels' LLVM IR."""
        return {
            "TILE_MOCK_CHIP": self._read_manifest()["chip"],
            "TILE_MOCK_KERNELS": ":".join(map(str, self.folder.glob("*.ll"))),
        }

    def library(self, case: Case) -> Path:
        return self.folder / f"lib{case.example}.so"

    def load(self, trial: Trial) -> tuple[Buffers, Buffers]:
        """Returns the inputs, and what the reference interpreter made of them."""
        with np.load(self._arrays(trial)) as arrays:
            pairs = {int(number): pair for number, pair in arrays.items()}
        return {n: pair[0] for n, pair in pairs.items()}, {n: pair[1] for n, pair in pairs.items()}

    def size_in_bytes(self) -> int:
        return sum(path.stat().st_size for path in self.folder.rglob("*") if path.is_file())

    def _fill(self, tools: Toolchain, cases: Sequence[Case], scratch: Path) -> None:
        package = Path(__file__).parents[1]
        ignore = shutil.ignore_patterns("__pycache__")
        shutil.copytree(package, self.folder / package.name, ignore=ignore)
        (self.folder / "__main__.py").write_text(_MAIN)
        (self.folder / "trials").mkdir()
        assembler = f"--ptxas={find_vendor_tool('ptxas')}"
        for case in cases:
            if not self.library(case).exists():
                source = tools.source(case)
                run(*tools.compile_command(source, "library", self.library(case)), assembler)
                run(*tools.compile_command(source, "llvm", self.folder / f"{case.example}.ll"))
            for trial in trials_of(case):
                inputs = trial.make_inputs()
                outputs = trial.run_reference(tools, inputs, scratch)
                pairs: dict[str, Any] = {str(n): np.stack([inputs[n], outputs[n]]) for n in inputs}
                np.savez(self._arrays(trial), **pairs)
        manifest = {
            "description": f"{tools.describe()} for {tools.chip}",
            "chip": tools.chip,
            "entries": [case.entry for case in cases],
        }
        (self.folder / _MANIFEST).write_text(json.dumps(manifest))

    def _arrays(self, trial: Trial) -> Path:
        number = list(trials_of(trial.case)).index(trial)
        return self.folder / "trials" / f"{trial.case.entry}-{number}.npz"

    def _read_manifest(self) -> Any:
        return json.loads((self.folder / _MANIFEST).read_text())
