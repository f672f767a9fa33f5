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
VULKAN_ROW = "{:<18}{:<11}{:>13}  {}"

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
    # What tile-run says of the engine.
    notes: str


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
    return Run(output.astype(np.float64), done.stderr)


def compare(case: Case, actual: Array, expected: Array) -> tuple[str, str]:
    """The largest error, and the verdict."""
    # GELU's negative tail comes from 1 + erf, so there only the absolute error is small.
    right = np.allclose(actual, expected, rtol=case.tolerance, atol=1e-6)
    return f"{np.abs(actual - expected).max():.1e}", "ok" if right else "MISMATCH"


def spell_shape(array: Array) -> str:
    return "x".join(map(str, array.shape))


def check_nvidia(tools: Path, target: str, case: Case, expected: Array, scratch: Path) -> str:
    """Prints the case's row, and returns its verdict."""
    chip = f"--target={target}"
    ptx = call(tools / "tile-compile", case, chip, "--emit=ptx", "-o", "-").stdout
    actual = run(tools, case, scratch, chip)
    run(tools, case, scratch, chip, f"--stats={scratch / 'stats.json'}")
    stats = json.loads((scratch / "stats.json").read_text())
    error, verdict = compare(case, actual.output, expected)
    print(
        ROW.format(
            case.entry,
            spell_shape(expected),
            len(ptx.splitlines()),
            "emulator" if "emulating" in actual.notes else "GPU",
            f"{stats['global_bytes'] / stats['global_accesses']:.1f}",
            error,
            verdict,
        ),
        flush=True,
    )
    return verdict


def check_vulkan(tools: Path, cases: list[tuple[Case, Array]], scratch: Path) -> list[str]:
    """Prints a table, and returns its verdicts."""
    print("\nCompiled to SPIR-V, and run on a Vulkan driver.\n")
    print(VULKAN_ROW.format("entry", "shape", "largest error", "check"))
    verdicts, notes = [], set()
    for case, expected in cases:
        actual = run(tools, case, scratch, "--target=vulkan")
        error, verdict = compare(case, actual.output, expected)
        print(VULKAN_ROW.format(case.entry, spell_shape(expected), error, verdict), flush=True)
        verdicts.append(verdict)
        notes.update(actual.notes.splitlines())
    print("", *sorted(notes), sep="\n")
    return verdicts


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
    tools = options.tools.resolve()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        cases = [
            (case, run(tools, case, scratch, "--target=reference").output) for case in make_cases()
        ]
        verdicts = [check_nvidia(tools, options.target, *pair, scratch) for pair in cases]
        print("\nBytes per global access are counted in the emulator; 16 is the widest.")
        verdicts += check_vulkan(tools, cases, scratch)
    return 0 if set(verdicts) == {"ok"} else 1


if __name__ == "__main__":
    sys.exit(main())
