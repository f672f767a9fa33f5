"""Shrinks a failing case, by steps that keep it valid, and saves it."""

import re
import shlex
from dataclasses import replace

from tiletest import describe, save_arguments

from tilegen.checking import check
from tilegen.ir import Op, walk


def _splice(ops, old, new):
    spliced = []
    for op in ops:
        spliced += new if op is old else [op.map_regions(lambda body: _splice(body, old, new))]
    return spliced


def _rename(ops, old, new):
    def rewrite(part):
        if isinstance(part, str):
            return re.sub(rf"{old}\b", new.name, part)
        return _rename(part, old, new)

    return [replace(op, parts=[rewrite(part) for part in op.parts]) for op in ops]


def _list_simpler_bodies(case, op):
    """Without the op: constants stand for its results, or an operand does."""
    is_constant = not op.regions and op.parts[0].startswith("arith.constant")
    live = {name for other in case.ops for name in other.list_names()}
    results = [value for value in op.results if value.name in live]
    if op.is_pinned or is_constant or not all(value.is_free for value in results):
        return
    # Every grain holds zero, and nearly every one more.
    ones = [
        Op([value], [value.type.write_constant(int(not value.grain or value.grain.bound >= 1))])
        for value in results
    ]
    yield _splice(case.ops, op, ones)
    if len(results) == 1 and not op.regions:
        (result,) = results
        for operand in map(case.values.get, dict.fromkeys(op.list_names())):
            fits = not result.grain or (operand.grain and operand.grain <= result.grain)
            if operand.type == result.type and fits:
                yield _rename(_splice(case.ops, op, []), result, operand)


def reduce(case, failure):
    """A case and a failure of the same kind, from which no one step takes anything."""

    def fails_alike(candidate, run):
        found = check(candidate, [] if run.chip == "reference" else [run])
        return found if found and (found.kind, found.run) == (failure.kind, run) else None

    for option in failure.run.options:
        rest = tuple(other for other in failure.run.options if other != option)
        failure = fails_alike(case, replace(failure.run, options=rest)) or failure

    has_shrunk = True
    while has_shrunk:
        has_shrunk, position = False, 0
        while position < len(ops := list(walk(case.ops))):
            for body in _list_simpler_bodies(case, ops[-1 - position]):
                smaller = case.with_ops(body)
                if found := fails_alike(smaller, failure.run):
                    case, failure, has_shrunk = smaller, found, True
                    break
            else:
                position += 1
    return case, failure


def save(case, failure, directory):
    """Writes the program, its arrays, and in a comment the command that fails."""
    directory.mkdir(parents=True, exist_ok=True)
    run = failure.run
    flags = ["program.mlir", f"--target={run.chip}", f"--pipeline-options={' '.join(run.options)}"]
    if run.emit:
        command = ["tile-compile", *flags, f"--emit={run.emit}", "-o", "out"]
    else:
        settings = describe(run.chip).variants.get(run.variant, {})
        arguments = save_arguments([entry.argument for entry in case.parameters], directory)
        command = [f"{name}={value}" for name, value in settings.items()]
        command += ["tile-run", *flags, "--emulate", "--output-dir=out", "--", *arguments]
    notes = [shlex.join(command), *failure.details.splitlines()[:12]]
    # At the end, so that the lines that the details name stay where they are.
    (directory / "program.mlir").write_text(str(case) + "".join(f"// {note}\n" for note in notes))
