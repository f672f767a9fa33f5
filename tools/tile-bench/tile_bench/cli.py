"""The command lines of `tile-bench` and of a bundle."""

import argparse
import sys
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NoReturn

from . import (
    air_counts,
    code_counts,
    compile_time,
    import_counts,
    ipu_cycles,
    matrix_counts,
    pass_effects,
    python_calls,
    scaling,
)
from .cases import CASES, Case
from .device import session
from .device.bundle import Bundle
from .errors import BenchError, Unavailable
from .report import Page, Report
from .targets import DEFAULT_CHIPS, TARGETS
from .toolchain import Toolchain

PARTS = (
    "code",
    "matrix",
    "import",
    "air",
    "passes",
    "compile-time",
    "scaling",
    "python",
    "ipu",
    "device",
)


class _Parser(argparse.ArgumentParser):
    def __init__(self, description: str) -> None:
        super().__init__("tile-bench", description=description, allow_abbrev=False)
        self.add_argument(
            "--kernel",
            action="append",
            choices=[case.entry for case in CASES],
            metavar="ENTRY",
            help="measure only this example; may be repeated",
        )
        self.add_argument(
            "--update-docs",
            type=Path,
            metavar="PAGE",
            help="rewrite the tables and charts of the parts that ran, as in docs/performance.md",
        )

    def error(self, message: str) -> NoReturn:
        self.exit(1, f"{self.prog}: error: {message}\n")


def main() -> int:
    parser = _Parser("Measures the tile compiler beside Triton and PyTorch.")
    parser.add_argument(
        "parts",
        nargs="*",
        metavar="PART",
        help=f"{', '.join(PARTS)}; by default, all that this machine can run. "
        "Or bundle, which packs the device part for a machine without the compiler",
    )
    parser.add_argument(
        "--target",
        choices=TARGETS,
        help="default: sm_90, and for the code, matrix and import parts also gfx942; "
        "for scaling, a chip of each family",
    )
    parser.add_argument("--repeat", type=int, default=15, help="timed compiles; default: 15")
    parser.add_argument(
        "--dry-run", action="store_true", help="run the device part on the CPU, and print no times"
    )
    parser.add_argument("-o", dest="output", type=Path, metavar="DIR", help="the bundle's folder")
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    args = parser.parse_intermixed_args()
    if unknown := [part for part in args.parts if part not in (*PARTS, "bundle")]:
        parser.error(f"unknown part '{unknown[0]}'; expected {', '.join(PARTS)} or bundle")
    if ("bundle" in args.parts or args.output) and (args.parts != ["bundle"] or not args.output):
        parser.error("expected 'bundle -o DIR', with no other part")
    if args.repeat < 1:
        parser.error(f"--repeat must be positive, not {args.repeat}")

    cases = _select(CASES, args.kernel)
    products = [case for case in cases if case.multiply_adds]
    others = [case for case in cases if not case.multiply_adds]
    parts: dict[str, Callable[[Toolchain], Report]] = {
        "code": lambda tools: code_counts.measure(tools, others),
        "matrix": lambda tools: matrix_counts.measure(tools, products, args.repeat),
        "import": lambda tools: import_counts.measure(tools, others),
        "air": lambda tools: air_counts.measure(tools, cases),
        "passes": lambda tools: pass_effects.measure(tools, others),
        "compile-time": lambda tools: compile_time.measure(tools, others, args.repeat),
        "scaling": lambda tools: _measure_scaling(tools, args.target, args.kernel),
        "python": lambda tools: python_calls.measure(tools, args.repeat),
        "ipu": lambda tools: ipu_cycles.measure(Toolchain(tools.build, "ipu2")),
        "device": lambda tools: _measure_device(tools, cases, args.dry_run),
        "bundle": lambda tools: _write_bundle(tools, cases, args.output),
    }
    chips = (args.target,) if args.target else DEFAULT_CHIPS
    measures: dict[str, Callable[[], Report]] = {
        _name_section(part, chip): partial(parts[part], Toolchain(args.build, chip))
        for part in args.parts or PARTS
        for chip in (chips if part in ("code", "matrix", "import") else chips[:1])
    }
    return _run(parser, args, measures, bool(args.parts))


def bundle_main(folder: Path) -> int:
    parser = _Parser("Checks and times prebuilt kernels on this machine's GPU.")
    parser.add_argument(
        "--dry-run",
        type=Path,
        metavar="DIR",
        help="run on the CPU with the mock CUDA driver in DIR, and print no times",
    )
    parser.add_argument("--checks-only", action="store_true", help="leave out the timing")
    args = parser.parse_args()

    def measure() -> Report:
        bundle = Bundle(folder)
        device = session.find_device(args.dry_run)
        cases = _select(bundle.cases, args.kernel)
        return session.measure(bundle, cases, device, args.checks_only)

    return _run(parser, args, {"device": measure}, required=True)


def _name_section(part: str, chip: str) -> str:
    return (
        part if part in ("air", "scaling", "python", "ipu") else part + TARGETS[chip].section_suffix
    )


def _select(cases: Sequence[Case], entries: list[str] | None) -> list[Case]:
    if missing := set(entries or ()) - {case.entry for case in cases}:
        raise BenchError(f"the bundle was made without {', '.join(sorted(missing))}")
    return [case for case in cases if not entries or case.entry in entries]


def _measure_scaling(tools: Toolchain, chip: str | None, entries: list[str] | None) -> Report:
    if entries:
        raise Unavailable("the scaling part measures generated programs, not --kernel")
    return scaling.measure(tools.build, [chip] if chip else list(scaling.CHIPS))


def _require_device_part(chip: str) -> None:
    if not TARGETS[chip].has_device_part:
        raise Unavailable(f"the device part cannot drive {chip}")


def _measure_device(tools: Toolchain, cases: Sequence[Case], dry_run: bool) -> Report:
    _require_device_part(tools.chip)
    device = session.find_device(tools.mock_driver if dry_run else None)
    with tempfile.TemporaryDirectory() as scratch:
        return session.measure(Bundle.write(tools, cases, Path(scratch)), cases, device)


def _write_bundle(tools: Toolchain, cases: Sequence[Case], folder: Path) -> Report:
    _require_device_part(tools.chip)
    megabytes = Bundle.write(tools, cases, folder).size_in_bytes() / 1e6
    return Report([f"Wrote {megabytes:.1f} MB. On a machine with a GPU, run: python3 {folder}"])


def _run(
    parser: _Parser,
    args: argparse.Namespace,
    measures: dict[str, Callable[[], Report]],
    required: bool,
) -> int:
    """One part's failure does not stop the others. `required` makes a left-out part an error."""
    if args.update_docs and args.dry_run:
        parser.error("a dry run has no results for --update-docs")
    try:
        page = Page(args.update_docs, measures) if args.update_docs else None
    except (BenchError, OSError) as error:
        parser.error(str(error))

    failed = False
    for part, measure in measures.items():
        print(f"## {part}\n", flush=True)
        try:
            report = measure()
            print(report, end="\n\n", flush=True)
            failed |= report.failed
            if page and not report.failed:
                page.update(part, report)
        except (BenchError, OSError) as error:
            if isinstance(error, Unavailable) and not required:
                print(f"Left out: {error}.\n", flush=True)
            else:
                print(f"{parser.prog}: error: {error}", file=sys.stderr)
                failed = True
    return int(failed)
