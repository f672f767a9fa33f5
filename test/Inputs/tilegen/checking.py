"""Runs a case on the reference and on the targets, and names what goes wrong."""

import random
import re
import subprocess
from dataclasses import dataclass

import numpy as np
from targets import COMPILED_TARGETS, describe, targets_with
from tiletest import Program, RunError, from_bf16

from tilegen.control import FAILED_ASSERTION


@dataclass(frozen=True)
class Run:
    chip: str = "reference"
    variant: str | None = None
    options: tuple = ()
    # If set, the case is only compiled, down to this.
    emit: str | None = None


@dataclass
class Failure:
    run: Run
    # What stays the same while the case is reduced.
    kind: str
    details: str


def pick_runs(case, seed):
    """One run for each target that has the case's types, with passes off at random."""
    generator, runs = random.Random(seed), []
    needs = {"types": Program(str(case)).types, "atomic_bits": case.atomic_bits}
    for target in map(describe, targets_with(**needs, among=COMPILED_TARGETS)):
        options = ["propagate-bounds=false", "coalesce=false", "unroll=false", "versions=general"]
        options += ["fuse-multiply-add=false", "occupancy=auto"]
        options = tuple(option for option in options if generator.random() < 0.15)
        chip = generator.choice([target.name, *target.matrix_chips])
        runs.append(Run(chip, generator.choice(list(target.variants)), options))
        # The emulator starts from LLVM IR, so a run leaves out the rest of the compiler.
        if target.final_forms and generator.random() < 0.04:
            runs.append(Run(chip, None, options, generator.choice(target.final_forms)))
    return runs


def check(case, runs):
    """The first failure, or None."""
    expected = execute(case, Run())
    if isinstance(expected, Failure):
        return expected
    for run in runs:
        if failure := _compile(case, run) if run.emit else compare(case, run, expected):
            return failure
    return None


def _describe_error(run, text):
    lines = [line for line in text.splitlines() if re.search("error|Assertion|runtime error", line)]
    kind = re.sub(r"\d+|tensor<.*|memref<.*", "", (lines or text.splitlines())[0])
    return Failure(run, kind[-80:], text)


def is_own_assertion(error):
    """A crash, or another error, is a failure even if it quotes the assertion's text."""
    messages = re.findall(r"error: (.*)", str(error))
    return isinstance(error, RunError) and len(messages) == 1 and FAILED_ASSERTION in messages[0]


def execute(case, run):
    """A result, a failure, or None if the case fails its own assertion."""
    arguments = [parameter.argument for parameter in case.parameters]
    settings = {"target": run.chip, "variant": run.variant, "options": " ".join(run.options)}
    try:
        return Program(str(case)).run(*arguments, flags=["--emulate"], **settings)
    except (RunError, AssertionError) as error:
        return None if is_own_assertion(error) else _describe_error(run, str(error))


def _compile(case, run):
    command = ["tile-compile", "-", f"--target={run.chip}", f"--emit={run.emit}", "-o", "-"]
    command.append(f"--pipeline-options={' '.join(run.options)}")
    done = subprocess.run(command, input=str(case).encode(), capture_output=True)
    # Metal's source language lacks some atomics.
    if done.returncode == 0 or (done.returncode == 1 and b"need --emit=air" in done.stderr):
        return None
    return _describe_error(run, f"status {done.returncode}\n{done.stderr.decode()}")


def compare(case, run, expected):
    actual = execute(case, run)
    if isinstance(actual, Failure):
        return actual
    if not expected or not actual:
        is_same = expected is actual
        return None if is_same else Failure(run, "assertion", "only one run fails an assertion")
    if sorted(actual.stdout.splitlines()) != sorted(expected.stdout.splitlines()):
        return Failure(run, "print", f"printed\n{actual.stdout}and not\n{expected.stdout}")
    for number in expected.outputs:
        parameter = case.parameters[number]
        wrong = _find_differences(actual[number], expected[number], parameter)
        if len(wrong):
            at = tuple(wrong[0].tolist())
            details = f"{parameter.value}{list(at)} is {actual[number][at]}"
            details += f", not {expected[number][at]}; {len(wrong)} elements differ"
            return Failure(run, "mismatch", details)
    return None


def _find_differences(actual, expected, parameter):
    if parameter.tolerance is None:
        return []
    if parameter.value.type.element == "bf16":
        actual, expected = from_bf16(actual), from_bf16(expected)
    if expected.dtype.kind != "f":
        return np.argwhere(actual != expected)
    actual, expected = np.float64(actual), np.float64(expected)
    return np.argwhere(~np.isclose(actual, expected, parameter.tolerance, 0, equal_nan=True))
