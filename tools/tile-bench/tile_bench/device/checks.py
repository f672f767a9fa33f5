"""Runs our libraries on the device, and compares with the reference interpreter's outputs."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache

import numpy as np

from ..cases import Case
from ..errors import BenchError
from ..trials import Buffers, Trial, trials_of
from .bundle import Bundle
from .driver import Driver
from .library import Library

# A GPU does not notice a store just outside a buffer, so each lies between two fences. Their
# bytes are NaN in every float type, which also exposes a load from them.
_FENCE_BYTES, _FENCE_VALUE = 4096, 0xFF

open_driver = cache(Driver)


@dataclass(frozen=True)
class Check:
    trial: Trial
    in_graph: bool = False

    def __str__(self) -> str:
        return f"{self.trial}{' in a CUDA graph' * self.in_graph}"


def checks_of(cases: Sequence[Case]) -> Iterator[Check]:
    for case in cases:
        yield from map(Check, trials_of(case))
        yield Check(Trial(case, case.typical), in_graph=True)


def run_check(bundle: Bundle, check: Check) -> None:
    inputs, expected = bundle.load(check.trial)
    if mismatch := check.trial.find_mismatch(execute(bundle, check, inputs), expected):
        raise BenchError(mismatch)


def execute(bundle: Bundle, check: Check, inputs: Buffers) -> Buffers:
    """Returns the buffers as the entry left them."""
    trial, driver = check.trial, open_driver()
    library = Library(bundle.library(trial.case))
    starts = {n: _FENCE_BYTES + trial.offset * array.itemsize for n, array in inputs.items()}
    fenced = {
        n: np.pad(a.ravel().view(np.uint8), (starts[n], _FENCE_BYTES), constant_values=_FENCE_VALUE)
        for n, a in inputs.items()
    }
    with ExitStack() as stack:
        bases = {n: stack.enter_context(driver.upload(data)) for n, data in fenced.items()}
        addresses = {n: bases[trial.owner(n)] + starts[trial.owner(n)] for n in trial.case.memrefs}
        enqueue = library.bind(trial.case, trial.sizes, addresses, driver.stream)
        if check.in_graph:
            driver.run_as_graph(enqueue)
        else:
            enqueue()
        library.check_status(driver.stream)
        results = {n: driver.download(bases[n], like=data) for n, data in fenced.items()}

    outputs = {}
    for n, result in results.items():
        before, inside, after = np.split(result, [starts[n], result.size - _FENCE_BYTES])
        if (np.concatenate([before, after]) != _FENCE_VALUE).any():
            raise BenchError(f"argument {n}: the kernel wrote outside it")
        outputs[n] = inside.view(inputs[n].dtype).reshape(inputs[n].shape)
    return outputs
