"""Compiles GELU and RMSNorm, runs them, and checks them against the reference interpreter."""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

EXAMPLES = Path(__file__).resolve().parent
ROW = "{:<18}{:<11}{:>10}  {:<10}{:>12}{:>15}  {}"

Array = NDArray[Any]


@dataclass
class Case:
    file: str
    entry: str
    arguments: list[Array | float]
    # The argument that holds the result.
    output: int
    # Targets may round differently from the reference, by this much of the result.
    tolerance: float


@dataclass
class Run:
    output: Array
    emulated: bool


def make_cases() -> Iterator[Case]:
    rng = np.random.default_rng(0)
    for entry, shape in ("gelu", (100003,)), ("gelu_rows", (32, 1024)):
        values = 2 * rng.standard_normal(shape, np.float32)
        bf16 = (values.view(np.uint32) >> 16).astype(np.uint16)
        yield Case("gelu.mlir", entry, [bf16], 0, 2**-7)
    for bits, tolerance in (16, 2**-10), (32, 2**-19):
        for width in 1009, 1024:
            x = rng.standard_normal((32, width)).astype(f"float{bits}")
            weight = rng.standard_normal(width).astype(x.dtype)
            arguments: list[Array | float] = [x, weight, np.zeros_like(x), 1e-5]
            yield Case("rmsnorm.mlir", f"rmsnorm_f{bits}_{width}", arguments, 2, tolerance)


def call(tool: Path, case: Case, *options: str) -> subprocess.CompletedProcess[str]:
    command = [str(tool), str(EXAMPLES / case.file), f"--entry={case.entry}", *options]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{tool.name} failed on {case.entry}:\n{done.stderr}")
    return done


def run(tools: Path, case: Case, scratch: Path, *options: str) -> Run:
    texts = []
    for number, argument in enumerate(case.arguments):
        if isinstance(argument, float):
            texts.append(str(argument))
        else:
            texts.append(str(scratch / f"input{number}.npy"))
            np.save(texts[-1], argument)
    done = call(tools / "tile-run", case, *options, f"--output-dir={scratch}", "--", *texts)
    output = np.load(scratch / f"arg{case.output}.npy")
    if output.dtype == np.uint16:
        output = (output.astype(np.uint32) << 16).view(np.float32)
    return Run(output.astype(np.float64), emulated="emulating" in done.stderr)


def check(tools: Path, target: str, case: Case, scratch: Path) -> bool:
    """Prints the case's row, and returns whether its result is right."""
    chip = f"--target={target}"
    ptx = call(tools / "tile-compile", case, chip, "--emit=ptx", "-o", "-").stdout
    expected = run(tools, case, scratch, "--target=reference").output
    actual = run(tools, case, scratch, chip)
    run(tools, case, scratch, chip, f"--stats={scratch / 'stats.json'}")
    stats = json.loads((scratch / "stats.json").read_text())

    # GELU's negative tail comes from 1 + erf, so there only the absolute error is small.
    right = np.allclose(actual.output, expected, rtol=case.tolerance, atol=1e-6)
    print(
        ROW.format(
            case.entry,
            "x".join(map(str, expected.shape)),
            len(ptx.splitlines()),
            "emulator" if actual.emulated else "GPU",
            f"{stats['global_bytes'] / stats['global_accesses']:.1f}",
            f"{np.abs(actual.output - expected).max():.1e}",
            "ok" if right else "MISMATCH",
        ),
        flush=True,
    )
    return right


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tools", type=Path, required=True, help="the folder that has tile-run")
    parser.add_argument("--target", default="sm_90", help="an NVIDIA chip (default: sm_90)")
    options = parser.parse_args()
    if not (options.tools / "tile-run").is_file():
        sys.exit(f"error: '{options.tools}' has no tile-run; run 'make build' first")

    print(f"Compiled for {options.target}, checked against the reference interpreter.\n")
    print(
        ROW.format(
            "entry", "shape", "PTX lines", "ran on", "bytes/access", "largest error", "check"
        )
    )
    with tempfile.TemporaryDirectory() as scratch:
        results = [
            check(options.tools.resolve(), options.target, case, Path(scratch))
            for case in make_cases()
        ]
    print("\nBytes per global access are counted in the emulator; 16 is the widest.")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
