"""The device part: correctness first, then times, within a fixed allowance of time."""

import importlib.metadata
import importlib.util
import os
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ..cases import Case
from ..errors import Unavailable
from ..report import Report
from . import verdict
from .bundle import Bundle
from .checks import checks_of, open_driver, run_check
from .isolation import Failure, run_isolated
from .workloads import Contender, Timing, Workload, workloads_of

TOTAL_SECONDS = 420
# However long the earlier stages take, this much is left for each contender.
RESERVED_SECONDS = 25


@dataclass(frozen=True)
class Device:
    name: str
    dry_run: bool


def find_device(mock_driver: Path | None) -> Device:
    """With the folder of a mock driver, child processes run everything on the CPU."""
    if mock_driver:
        if not (mock_driver / "libcuda.so.1").exists():
            raise Unavailable(f"there is no libcuda.so.1 in {mock_driver}")
        search = filter(None, (str(mock_driver.resolve()), os.environ.get("LD_LIBRARY_PATH")))
        os.environ.update(LD_LIBRARY_PATH=os.pathsep.join(search), TRITON_INTERPRET="1")
    # Else `torch.compile` starts a pool of processes that outlives a child that is stopped.
    os.environ["TORCHINDUCTOR_COMPILE_THREADS"] = "1"
    (name,) = run_isolated(_name_device, [None], deadline=time.monotonic() + RESERVED_SECONDS)
    if isinstance(name, Failure):
        raise Unavailable(f"no GPU: {name.reason}")
    return Device(name, dry_run=bool(mock_driver))


def measure(
    bundle: Bundle, cases: Sequence[Case], device: Device, checks_only: bool = False
) -> Report:
    end = time.monotonic() + TOTAL_SECONDS
    report = Report()
    if device.dry_run:
        os.environ.update(bundle.mock_environment)
        report.add_text("A dry run on the CPU, with a mock driver. Nothing is timed.")
    packages = [f"{name} {_version(name)}" for name in ("torch", "triton")]
    report.add_text(f"{bundle.description} on {device.name}; {', '.join(packages)}.")
    wrong = _check(report, bundle, cases, end - RESERVED_SECONDS * len(Contender))
    if checks_only:
        return report
    if not importlib.util.find_spec("torch"):
        report.add_text("Timing was left out: this Python has no PyTorch.")
        return report

    rows = [verdict.Row(w, right=w.case.entry not in wrong) for w in workloads_of(cases)]
    for position, contender in enumerate(Contender, start=1):
        work = partial(_time_workload, bundle, contender, device.dry_run)
        deadline = end - RESERVED_SECONDS * (len(Contender) - position)
        outcomes = run_isolated(work, [row.workload for row in rows], deadline)
        for row, outcome in zip(rows, outcomes, strict=True):
            if outcome:
                row.outcomes[contender] = outcome
                _log(f"{contender.value}, {row.workload}: {_summarise(outcome, device)}")
    (verdict.add_dry_run if device.dry_run else verdict.add_times)(report, rows)
    report.add_list(
        f"{contender.value} failed on {row.workload}: {outcome.reason}"
        for row in rows
        for contender, outcome in row.outcomes.items()
        if isinstance(outcome, Failure)
    )
    report.failed |= any(row.has_failure(Contender.OURS) for row in rows)
    return report


def _check(report: Report, bundle: Bundle, cases: Sequence[Case], deadline: float) -> set[str]:
    """Returns the entries that failed."""
    checks = list(checks_of(cases))
    outcomes = zip(checks, run_isolated(partial(run_check, bundle), checks, deadline), strict=True)
    failures = [(check, outcome.reason) for check, outcome in outcomes if outcome]
    summary = f"{len(checks) - len(failures)} of {len(checks)} checks passed."
    details = [f"{check}: {reason}" for check, reason in failures]
    _log("\n".join([summary, *details]))
    report.add_text(f"Against the reference interpreter, {summary}")
    report.add_list(details)
    report.failed |= bool(failures)
    return {check.trial.case.entry for check, _ in failures}


def _name_device(_: None) -> str:
    return open_driver().describe()


def _time_workload(
    bundle: Bundle, contender: Contender, dry_run: bool, workload: Workload
) -> Timing | None:
    from .timing import time_workload  # Only children load PyTorch.

    return time_workload(bundle, contender, dry_run, workload)


def _version(package: str) -> str:
    try:
        return importlib.metadata.version(package)
    except importlib.metadata.PackageNotFoundError:
        return "is missing"


def _summarise(outcome: Timing | Failure, device: Device) -> str:
    if isinstance(outcome, Failure):
        return outcome.reason
    return "ran" if device.dry_run else f"{outcome.seconds * 1e6:.1f} us"


def _log(message: str) -> None:
    """Results are shown as they come, in case the machine is taken away before the end."""
    print(message, file=sys.stderr, flush=True)
