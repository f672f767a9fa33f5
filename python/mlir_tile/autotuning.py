"""Chooses a kernel's constants, thread count and params by trying them."""

from __future__ import annotations

import dataclasses
import itertools
import json
import os
import statistics
import sys
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import arrays, cache, compiler, tuning
from .errors import CompileError, KernelAssertionError, TileError
from .kernels import Call, Kernel, Settings
from .language.dtypes import ArrayType, DType
from .module import Entry

Candidate = Mapping[str, Any]
Space = Mapping[str, Iterable[Any]] | Sequence[Candidate]
Values = np.ndarray[Any, Any]

_TOLERANCES = {"bfloat16": 2e-2, "float16": 2e-3, "float32": 1e-4, "float64": 1e-10}
_SAMPLES = 7
_SECONDS_PER_SAMPLE = 2e-3
_MAX_REPEATS = 100
_EMULATED_COSTS = ("global_accesses", "sectors", "bank_conflicts", "barriers")


@dataclass(frozen=True)
class Trial:
    """What became of one candidate: a cost, or the reason why it was rejected."""

    candidate: Candidate
    cost: float | None = None
    unit: str = ""
    rejection: str = ""

    def __str__(self) -> str:
        outcome = (
            f"rejected: {self.rejection}" if self.cost is None else f"{self.cost:.6g} {self.unit}"
        )
        return f"{' '.join(f'{k}={v!r}' for k, v in self.candidate.items())}: {outcome}"


@dataclass(frozen=True)
class Tuning:
    """The outcome of tuning a kernel for some arguments."""

    trials: Sequence[Trial]
    best: Trial
    params: Mapping[str, tuning.ParamValue]
    """The winner's params."""
    from_cache: bool

    def write(self, path: str | os.PathLike[str]) -> None:
        """Writes the tuning file that goes with the kernel's `ir(...)` for these arguments."""
        tuning.write(path, self.params, comment=str(self.best))


def _as_numbers(values: Values, dtype: str) -> Values:
    return (values.astype(np.uint32) << 16).view(np.float32) if dtype == "bfloat16" else values


def _count_differences(got: Values, want: Values, rtol: float, atol: float | None) -> int:
    if got.dtype.kind != "f":
        return int(np.count_nonzero(got != want))
    got, want = got.astype(np.float64), want.astype(np.float64)
    if atol is None:
        # A sum that nearly cancels is only as accurate as its typical neighbour.
        finite = np.abs(want[np.isfinite(want)])
        atol = rtol * float(np.median(finite)) if finite.size else 0.0
    return int(np.count_nonzero(~np.isclose(got, want, rtol, atol, equal_nan=True)))


def _emulated_cost(entry: Entry) -> tuple[float, str] | None:
    """The emulator's running total, since its own speed says nothing about a device's."""
    counts = entry.module.statistics
    if not counts or not any(name in counts for name in ("cycles", *_EMULATED_COSTS)):
        return None
    if "cycles" in counts:
        return counts["cycles"], "simulated cycles"
    return sum(counts.get(name, 0) for name in _EMULATED_COSTS), "emulated memory events"


class _Bench:
    """Runs candidates on the caller's own arguments, and puts back what they overwrite."""

    def __init__(self, values: Mapping[str, Any], rtol: float | None, atol: float | None) -> None:
        self._rtol, self._atol = rtol, atol
        self._values = values
        infos = {name: arrays.describe(value) for name, value in values.items()}
        self._dtypes = {name: i.dtype for name, i in infos.items() if i and not i.read_only}
        self._originals = self._read()
        self._expected: dict[str, Values] | None = None

    def _read(self) -> dict[str, Values]:
        return {name: arrays.to_numpy(self._values[name]) for name in self._dtypes}

    def restore(self) -> None:
        for name, original in self._originals.items():
            arrays.assign(self._values[name], original)

    def expect_present_contents(self) -> None:
        self._expected = self._read()

    def _find_fault(self) -> str:
        if self._expected is None:
            self.expect_present_contents()
            return ""
        for name, values in self._read().items():
            dtype = self._dtypes[name]
            got, want = _as_numbers(values, dtype), _as_numbers(self._expected[name], dtype)
            rtol = _TOLERANCES.get(dtype, 0.0) if self._rtol is None else self._rtol
            if count := _count_differences(got, want, rtol, self._atol):
                return f"{count} of the {got.size} elements of `{name}` are wrong"
        return ""

    def check(self, entry: Entry) -> str:
        """Runs the entry once, and says what is wrong. The first result is taken to be right."""
        self.restore()
        entry(*self._values.values())
        entry.module.synchronize()
        return self._find_fault()

    def time(self, entry: Entry) -> float:
        def sample(repeats: int) -> float:
            self.restore()
            return entry.time(*self._values.values(), repeats=repeats)

        repeats = round(_SECONDS_PER_SAMPLE / max(sample(1), 1e-9))
        try:
            return statistics.median(
                sample(min(max(repeats, 1), _MAX_REPEATS)) for _ in range(_SAMPLES)
            )
        except KernelAssertionError:
            # The kernel does not accept its own output as input.
            return statistics.median(sample(1) for _ in range(_SAMPLES))


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0]


class TunedKernel(Kernel):
    """A kernel that tunes itself when it first meets arguments of new shapes."""

    def __init__(
        self,
        kernel: Kernel,
        candidates: Sequence[Candidate],
        reference: Callable[..., object] | None,
        key: Callable[..., Hashable] | None,
        tolerances: tuple[float | None, float | None],
        progress: bool,
    ) -> None:
        super().__init__(kernel.function, kernel.settings, kernel.fastmath)
        self._candidates, self._reference, self._key = candidates, reference, key
        self._tolerances, self._progress = tolerances, progress

    def _reset(self) -> None:
        super()._reset()
        self._tunings: dict[str, Tuning] = {}

    def tune(self, *args: Any, force: bool = False, **kwargs: Any) -> Tuning:
        """Tunes for these arguments, which stay as they are. `force` ignores what is remembered."""
        if force or not self._guards.hold():
            self._reset()
        return self._find_tuning(self.bind(args, kwargs), force)

    def settings_for(self, call: Call) -> Settings:
        return self._apply(self._find_tuning(call, force=False).best.candidate)

    def _apply(self, candidate: Candidate) -> Settings:
        constants = {k: v for k, v in candidate.items() if k in self.constant_names}
        params = {k: v for k, v in candidate.items() if k not in constants}
        return dataclasses.replace(
            self.settings,
            threads=params.pop("threads", self.settings.threads),
            constants={**self.settings.constants, **constants},
            params={**self.settings.params, **params},
        )

    def _candidates_for(self, call: Call) -> list[Candidate]:
        """A constant that the caller has given is not tuned."""
        given = {*call.positions, *self.settings.constants} & {*self.constant_names}
        trimmed = [{k: v for k, v in each.items() if k not in given} for each in self._candidates]
        return [each for at, each in enumerate(trimmed) if each not in trimmed[:at]]

    def _run_time_values(self, call: Call, candidate: Candidate) -> dict[str, Any]:
        return {
            name: call.values[name] for name in self.request(call, self._apply(candidate)).types
        }

    def _identify(self, call: Call, candidates: Sequence[Candidate]) -> str:
        """Names all that the winner depends on. The candidates' IR covers helpers and globals."""
        parts = []
        for candidate in candidates:
            settings = self._apply(candidate)
            try:
                parts += [self.translation(call, settings).text, repr(settings.params)]
            except (CompileError, KernelAssertionError) as error:
                parts.append(str(error))
        values = self._run_time_values(call, candidates[0])
        infos = [info for info in map(arrays.describe, values.values()) if info]
        shapes = self._key(*values.values()) if self._key else [(i.shape, i.strides) for i in infos]
        device = compiler.fingerprint(self.settings.target, self.settings.emulate)
        checks = self._tolerances, getattr(self._reference, "__qualname__", None)
        context = self.settings.options, shapes, checks
        return cache.key("autotune", device, repr(context), *parts)

    def _find_tuning(self, call: Call, force: bool) -> Tuning:
        candidates = self._candidates_for(call)
        key = self._identify(call, candidates)
        if key in self._tunings:
            return self._tunings[key]
        remembered = None if force else cache.read(key)
        if remembered:
            outcomes = zip(candidates, json.loads(remembered), strict=True)
            trials = [Trial(candidate, *outcome) for candidate, outcome in outcomes]
        else:
            trials = self._try_all(call, candidates)
        accepted = [trial for trial in trials if trial.cost is not None]
        if not accepted:
            reasons = "".join(f"\n  {trial}" for trial in trials)
            raise TileError(f"no candidate of {self.function.__name__} works:{reasons}")
        best = min(accepted, key=lambda trial: trial.cost or 0.0)
        if not remembered:
            cache.write(key, json.dumps([(t.cost, t.unit, t.rejection) for t in trials]).encode())
            self._report(f"chose {best}")
        params = self._apply(best.candidate).params
        self._tunings[key] = Tuning(trials, best, params, from_cache=bool(remembered))
        return self._tunings[key]

    def _report(self, message: str) -> None:
        if self._progress:
            print(f"tuning {self.function.__name__}: {message}", file=sys.stderr, flush=True)

    def _try_all(self, call: Call, candidates: Sequence[Candidate]) -> list[Trial]:
        values = self._run_time_values(call, candidates[0])
        if any(isinstance(value, ArrayType | DType) for value in values.values()):
            raise TypeError("tuning needs real arguments, not their types")
        bench, trials = _Bench(values, *self._tolerances), []
        try:
            self._run_reference(call, values, bench)
            for number, candidate in enumerate(candidates, 1):
                trials.append(self._try(call, candidate, bench))
                self._report(f"[{number}/{len(candidates)}] {trials[-1]}")
        finally:
            bench.restore()
        return trials

    def _run_reference(self, call: Call, values: Mapping[str, Any], bench: _Bench) -> None:
        """Without a function, the kernel's defaults are the reference, if they make it whole."""
        if self._reference:
            self._reference(*values.values())
            bench.expect_present_contents()
        elif self.is_complete(call):
            try:
                bench.check(self.entry(call, self.settings))
            except (CompileError, KernelAssertionError) as error:
                self._report(
                    f"the defaults fail, so the first to run is trusted: {_first_line(error)}"
                )

    def _try(self, call: Call, candidate: Candidate, bench: _Bench) -> Trial:
        try:
            entry = self.entry(call, self._apply(candidate))
            before = _emulated_cost(entry)
            if fault := bench.check(entry):
                return Trial(candidate, rejection=fault)
            if after := _emulated_cost(entry):
                return Trial(candidate, after[0] - (before[0] if before else 0), after[1])
            return Trial(candidate, bench.time(entry) * 1e6, "µs")
        except (CompileError, KernelAssertionError) as error:
            return Trial(candidate, rejection=_first_line(error))


def autotune(
    space: Space,
    *,
    reference: Callable[..., object] | None = None,
    key: Callable[..., Hashable] | None = None,
    rtol: float | None = None,
    atol: float | None = None,
    progress: bool = True,
) -> Callable[[Kernel], TunedKernel]:
    """Makes a kernel choose among the candidates in `space`.

    `space` gives each name its values, or lists the candidates. A name is a constant of the kernel,
    "threads", or a param. `reference` writes the right result in place, given the run-time
    arguments. `key`, given the same, says which shapes share a winner.
    """
    if isinstance(space, Mapping):
        combinations = itertools.product(*space.values())
        space = [dict(zip(space, values, strict=True)) for values in combinations]
    candidates = list(space)
    if not candidates:
        raise ValueError("there are no candidates to tune")

    def decorate(kernel: Kernel) -> TunedKernel:
        if not isinstance(kernel, Kernel):
            raise TypeError("@autotune goes above @kernel")
        return TunedKernel(kernel, candidates, reference, key, (rtol, atol), progress)

    return decorate
