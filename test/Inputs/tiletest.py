"""Runs tile programs on NumPy arrays, for tests.

    # RUN: %python %s
    program = Program("func.func @f(%x: memref<?xf32>, %y: memref<?xf32>, %a: f32) {...}")
    for result in program.run_everywhere(At(x, 3), y, 0.5):
        result.expect(1, x * 0.5)

An argument is a scalar, an array or `At(array, offset)`. The same array object passed twice is one
buffer. A bf16 array is its bits: see `to_bf16`.

"Everywhere" is each target of targets.py that has the program's element types. A test that needs
more says so: `run_everywhere(..., targets=targets_with(buffer_bytes=2**32))`.
"""

import json
import os
import re
import tempfile
import zlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import forkserver
import numpy as np
from targets import COMPILED_TARGETS as COMPILED_TARGETS
from targets import TARGETS, describe, list_engines, targets_with

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
_examples_run = set()


def to_bf16(values):
    """The bits of float32 `values`, rounded to the nearest bf16, ties to even."""
    values = np.asarray(values, np.float32)
    bits = values.view(np.uint32).astype(np.uint64)
    rounded = (bits + 0x7FFF + (bits >> 16 & 1)) >> 16
    return np.where(np.isnan(values), bits >> 16 | 0x40, rounded).astype(np.uint16)


def from_bf16(bits):
    return (np.asarray(bits).view(np.uint16).astype(np.uint32) << 16).view(np.float32)


def ulp_distance(a, b):
    """How many floats apart each pair is; uint16 is bf16. A NaN is near only another NaN."""
    assert a.dtype == b.dtype and a.shape == b.shape, (a.dtype, a.shape, b.dtype, b.shape)

    def rank(values):
        bits = values.view(f"i{values.itemsize}")
        magnitude = (bits & np.iinfo(bits.dtype).max).astype(np.longdouble)
        return np.where(bits < 0, -magnitude, magnitude)

    a_nan, b_nan = (np.isnan(from_bf16(v) if v.dtype == np.uint16 else v) for v in (a, b))
    return np.where(a_nan | b_nan, np.where(a_nan & b_nan, 0, np.inf), abs(rank(a) - rank(b)))


def attend(q, k, v, scale):
    """Causal attention on (head, position, feature), in f64."""
    scores = q.astype("f8") @ k.astype("f8").swapaxes(1, 2) * scale
    scores = np.where(np.tri(q.shape[1], dtype=bool), scores, -np.inf)
    weights = np.exp(scores - scores.max(2, keepdims=True))
    return weights / weights.sum(2, keepdims=True) @ v


@dataclass
class At:
    """An array that starts `offset` elements past an aligned address."""

    array: np.ndarray
    offset: int


@dataclass
class Result:
    target: str
    entry: str | None
    # The array of each memref argument after the run, by argument number.
    outputs: dict[int, np.ndarray]
    stats: dict[str, int] | None
    variant: str = ""
    stdout: str = ""
    stderr: str = ""

    def __getitem__(self, number):
        return self.outputs[number]

    @property
    def engine(self):
        return _name_engine(self.target, self.variant)

    def expect(self, number, expected, *, rtol=0, atol=0, ulps=None, what=""):
        """Checks an output, exactly unless given a tolerance. NaN equals NaN."""
        actual = self[number]
        where = f"argument {number} of {self.entry or 'the entry'} on {self.engine} {what}"
        assert actual.shape == np.shape(expected), f"{where}: shape {actual.shape}"
        if ulps is not None:
            expected = np.asarray(expected).astype(actual.dtype)
            far = ulp_distance(actual, expected) > ulps
            assert not far.any(), (
                f"{where}: at {np.argwhere(far)[0]}, {actual[far][0]} is not {expected[far][0]}"
            )
        elif rtol or atol:
            np.testing.assert_allclose(actual, expected, rtol, atol, err_msg=where)
        else:
            np.testing.assert_array_equal(actual, expected, err_msg=where)


class RunError(Exception):
    """tile-run exited with status 1 and wrote nothing. The argument is its standard error."""


class Program:
    def __init__(self, source, entry=None):
        """`source` is MLIR text, which runs as `program.mlir`, or a `Path`."""
        self.source, self.entry = source, entry
        self._text = source.read_text() if isinstance(source, Path) else source
        code = re.sub(r"//.*", "", self._text)
        self.types = set(re.findall(r"(?:(?<=[\d?]x)|(?<![\w%@]))(bf16|[if]\d+)\b", code))

    def run(
        self,
        *arguments,
        target="reference",
        variant=None,
        entry=None,
        stats=False,
        options="",
        params=None,
        flags=(),
    ):
        """Runs on one target. `stats` emulates; `options` are the pipeline's; `params` tune."""
        entry = entry or self.entry
        variant = variant or self._spread(target, arguments, entry, options)
        engine = _name_engine(target, variant)
        with tempfile.TemporaryDirectory() as name:
            directory = Path(name)
            command = ["tile-run", self._place(directory), f"--target={target}", "--output-dir=out"]
            command += [f"--entry={entry}"] if entry else []
            command += ["--stats=out/stats.json"] if stats else []
            command += [f"--pipeline-options={options}"] if options else []
            if params:
                (directory / "tuning.json").write_text(json.dumps({"version": 1, "params": params}))
                command += ["--tuning=tuning.json"]
            command += [*flags, "--", *save_arguments(arguments, directory)]
            row = describe(target)
            done = forkserver.run(command, directory, row.variants[variant], row.libraries)
            out = directory / "out"
            if done.returncode == 1 and not out.exists():
                raise RunError(f"on {engine}:\n{done.stderr}")
            assert done.returncode == 0, (
                f"status {done.returncode} on {engine}:\n{done.stdout}{done.stderr}"
            )
            outputs = {int(f.stem.removeprefix("arg")): np.load(f) for f in out.glob("arg*.npy")}
            counts = json.loads((out / "stats.json").read_text()) if stats else None
            return Result(target, entry, outputs, counts, variant, done.stdout, done.stderr)

    def run_everywhere(self, *arguments, targets=TARGETS, every_variant=None, **keywords):
        """A result for each target, the reference first.

        By default, the first run of each entry of an example has a result for each variant.
        """
        if every_variant is None and isinstance(self.source, Path):
            example = self.source, keywords.get("entry") or self.entry
            every_variant = example not in _examples_run
            _examples_run.add(example)
        engines = list_engines(targets_with(types=self.types, among=targets), every_variant)
        return for_each(
            lambda engine: self.run(*arguments, target=engine[0], variant=engine[1], **keywords),
            engines,
        )

    def count_everywhere(self, *arguments, targets=TARGETS, **keywords):
        """The statistics of each target that counts traffic, whose name is under "target"."""
        targets = targets_with(counts_traffic=True, among=targets)
        results = self.run_everywhere(
            *arguments, targets=targets, every_variant=False, stats=True, **keywords
        )
        return [result.stats | {"target": result.target} for result in results]

    def compare(self, *arguments, rtol=0, atol=0, ulps=None, **keywords):
        """Checks all outputs of each compiled target against the reference; returns all results.

        The tolerances hold for floats, and `ulps` also for uint16, which it takes as bf16.
        """
        reference, *compiled = results = self.run_everywhere(*arguments, **keywords)
        for result in compiled:
            for number, expected in reference.outputs.items():
                if expected.dtype.kind == "f" or (ulps and expected.dtype == np.uint16):
                    result.expect(number, expected, rtol=rtol, atol=atol, ulps=ulps)
                else:
                    result.expect(number, expected)
        return results

    def expect_error(self, message, *arguments, targets=TARGETS, **keywords):
        """Checks that each target fails with one error, which contains `message`."""
        for target in targets_with(types=self.types, among=targets):
            try:
                self.run(*arguments, target=target, **keywords)
            except RunError as error:
                text = str(error)
                assert message in text and text.count("error: ") == 1, f"no {message!r} {text}"
            else:
                raise AssertionError(f"expected {message!r}, but the run on {target} succeeded")

    def _spread(self, target, arguments, *settings):
        """One of the target's variants: the same for the same run, and spread over a test's."""
        variants = list(describe(target).variants)
        shapes = [
            (np.shape(a.array), a.offset) if isinstance(a, At) else np.shape(a) or a
            for a in arguments
        ]
        return variants[zlib.crc32(repr((self._text, shapes, settings)).encode()) % len(variants)]

    def _place(self, directory):
        if isinstance(self.source, Path):
            return self.source.resolve()
        (directory / "program.mlir").write_text(self.source)
        return "program.mlir"


def for_each(function, cases):
    """Maps `function` over `cases`, several at a time."""
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(function, cases))


def _name_engine(target, variant):
    return f"{target} ({variant})" if variant else target


def save_arguments(arguments, directory):
    """The ARG of each argument."""
    files = {}
    for argument in arguments:
        array, suffix = argument, ""
        if isinstance(argument, At):
            array, suffix = argument.array, f"@{argument.offset}"
        if not isinstance(array, np.ndarray):
            yield str(argument.item() if isinstance(argument, np.generic) else argument)
            continue
        if id(array) not in files:
            files[id(array)] = f"in{len(files)}.npy"
            np.save(directory / files[id(array)], array)
        yield files[id(array)] + suffix
