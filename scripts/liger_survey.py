"""Runs the kernels of the installed Liger-Kernel on our targets, against Triton's interpreter."""

import argparse
import importlib
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import mlir_tile
import torch
import triton

TARGETS = ("reference", "sm_90", "gfx942", "vulkan", "apple")
# Of the largest element of each array. It covers products in tf32.
TOLERANCE = 2e-3


def _is_close(actual: Any, expected: Any) -> bool:
    if not expected.is_floating_point():
        return bool(torch.equal(actual, expected))
    finite = expected[expected.isfinite()]
    scale = float(finite.abs().max()) if finite.numel() else 0
    return bool(torch.allclose(actual, expected, 0, TOLERANCE * scale, equal_nan=True))


def replay(launch: Path, target: str) -> str | None:
    """Returns what went wrong."""
    module, name, grid, keywords, values, expected = torch.load(launch, weights_only=False)
    kernel = getattr(importlib.import_module(module), name)
    # The launch already has what autotuning and heuristics add.
    while not isinstance(kernel, triton.JITFunction):
        kernel = kernel.fn
    count = len(values) - len(keywords)
    args, kwargs = values[:count], dict(zip(keywords, values[count:], strict=True))
    emulate = target not in ("reference", "vulkan")
    try:
        ours = mlir_tile.from_triton(kernel, *args, target=target, emulate=emulate, **kwargs)
        ours[grid](*args, **kwargs)
    except (mlir_tile.TileError, triton.CompilationError) as error:
        return str(error).splitlines()[0]
    for number, (value, wanted) in enumerate(zip(values, expected, strict=True)):
        if torch.is_tensor(value) and not _is_close(value, wanted):
            return f"argument {number} differs"
    return None


def survey(launches: list[Path], targets: list[str]) -> None:
    right = 0
    for launch in launches:
        problems = [f"{t}: {problem}" for t in targets if (problem := replay(launch, t))]
        right += not problems
        print(f"{launch.name}: {'; '.join(problems) or 'right'}", flush=True)
    print(f"{right} of {len(launches)} kernels are right on {', '.join(targets)}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--target", action="append", help=f"default: {', '.join(TARGETS)}")
    parser.add_argument("--kernel", default="", help="only those whose name contains this")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        # A process has either Triton's interpreter or its compiler.
        recorder = Path(__file__).with_name("liger_record.py")
        subprocess.run([sys.executable, recorder, folder], check=True)
        launches = sorted(file for file in Path(folder).iterdir() if args.kernel in file.name)
        survey(launches, args.target or list(TARGETS))


if __name__ == "__main__":
    main()
