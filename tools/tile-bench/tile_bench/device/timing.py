"""Times one contender on one workload, once it has given the right answer there."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from statistics import median
from typing import Any

import numpy as np
import torch

from ..arrays import STORAGE, is_close, shape_values
from ..cases import Case, Memref, Regime, Sizes
from ..errors import BenchError
from ..peers import torch_operations
from ..trials import Trial
from .bundle import Bundle
from .checks import Check, execute
from .library import Library
from .workloads import Contender, Timing, Workload

WARM_UPS, SAMPLES = 10, 40
# A small workload is timed in batches, so that it measures the rate at which calls get through.
SMALL_BATCH = 50

_TYPES = {"bf16": torch.bfloat16, "f16": torch.float16, "f32": torch.float32, "i32": torch.int32}

# Enqueues the work. It returns the result, or None for one that is in the written argument.
Call = Callable[[], Any]


def _widen(tensor: Any) -> Any:
    return tensor.double() if tensor.is_floating_point() else tensor.long()


class _Problem:
    """The arguments of a case, which are random and the same for every contender."""

    def __init__(self, case: Case, sizes: Sizes, device: str) -> None:
        self.case, self.sizes = case, sizes
        torch.manual_seed(0)
        self.arguments: list[Any] = [
            shape_values(torch.randn(p.extents(sizes), device=device), p, sizes).to(_TYPES[p.dtype])
            if isinstance(p, Memref)
            else p
            for p in case.parameters
        ]
        ((number, self._memref),) = ((n, m) for n, m in case.memrefs.items() if m.written)
        self.output = self.arguments[number]
        if not self._memref.read:
            self.output.fill_(float("nan"))
        self._initial = self.output.clone()
        wide = (_widen(a) if torch.is_tensor(a) else a for a in self.arguments)
        self._expected = torch_operations.OPERATIONS[case.operation](*wide)

    def reset(self) -> None:
        """Data that is worked on in place again and again would decay to zeros."""
        self.output.copy_(self._initial)

    def verify(self, call: Call) -> None:
        self.reset()
        result = call()
        actual = (self.output if result is None else result).double()
        close = is_close(actual, self._expected, self._memref.dtype, self.case.tolerance)
        if wrong := int((~close).sum()):
            raise BenchError(f"{wrong} of {actual.numel()} elements are wrong")


def time_workload(
    bundle: Bundle, contender: Contender, dry_run: bool, workload: Workload
) -> Timing | None:
    """Returns None if the contender has no entry for this operation."""
    if not dry_run and not torch.cuda.is_available():
        raise BenchError(f"PyTorch {torch.__version__} sees no GPU")
    case, small = workload.case, workload.regime is Regime.SMALL
    sizes = case.typical if dry_run and not small else workload.sizes
    problem = _Problem(case, sizes, "cpu" if dry_run else "cuda")
    calls = dict(_list_calls(bundle, contender, problem))
    if not calls:
        return None
    for call in calls.values():
        if contender is Contender.COPY:
            call()
        else:
            problem.verify(call)
    if dry_run:
        return Timing(float("nan"))

    def measure(configuration: str) -> float:
        return _median_seconds(calls[configuration], problem.reset, SMALL_BATCH if small else 1)

    # The winner is timed anew, so that it does not keep the luck that made it win.
    best = min(calls, key=measure)
    first, second = measure(best), measure(best)
    return Timing((first + second) / 2, abs(first - second), best)


def _median_seconds(call: Call, reset: Callable[[], None], batch: int) -> float:
    """A large `reset` keeps the GPU busy while the host enqueues, which hides the launch."""
    events = [
        (torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True))
        for _ in range(WARM_UPS + SAMPLES)
    ]
    for start, end in events:
        reset()
        start.record()
        for _ in range(batch):
            call()
        end.record()
    torch.cuda.synchronize()
    return float(median(start.elapsed_time(end) for start, end in events[WARM_UPS:])) / 1e3 / batch


def _list_calls(
    bundle: Bundle, contender: Contender, problem: _Problem
) -> Iterator[tuple[str, Call]]:
    """Yields each configuration of the contender."""
    case, arguments = problem.case, problem.arguments
    match contender:
        case Contender.OURS if problem.output.is_cuda:
            addresses = {number: arguments[number].data_ptr() for number in case.memrefs}
            stream = torch.cuda.current_stream().cuda_stream
            yield "", Library(bundle.library(case)).bind(case, problem.sizes, addresses, stream)
        case Contender.OURS:
            yield "", lambda: _call_through_mock(bundle, problem)
        case Contender.COPY if Regime.COMPUTE not in case.timed and not case.multiply_adds:
            words, device = case.traffic(problem.sizes) // 32 * 4, problem.output.device
            source = torch.randn(words, dtype=torch.float32, device=device)
            target = torch.empty_like(source)
            yield "", lambda: target.copy_(source)
        case Contender.TRITON | Contender.TRITON_WORKAROUND:
            yield from _list_triton_calls(contender, problem)
        case Contender.COMPILED if case.multiply_adds:
            pass  # It would call the same library as eager PyTorch.
        case Contender.EAGER | Contender.COMPILED:
            function = torch_operations.OPERATIONS[case.operation]
            if contender is Contender.COMPILED:
                # Past a few shapes of one function, PyTorch would stop compiling it.
                torch.compiler.reset()
                function = torch.compile(function, fullgraph=True, dynamic=False)
            yield "", lambda: function(*arguments)


def _list_triton_calls(contender: Contender, problem: _Problem) -> Iterator[tuple[str, Call]]:
    from triton.runtime.errors import OutOfResources

    from ..peers.triton_operations import DESCRIBED, OPERATIONS, WORKAROUNDS

    for operations in (OPERATIONS, DESCRIBED) if contender is Contender.TRITON else (WORKAROUNDS,):
        if operation := operations.get(problem.case.operation):
            for launch in operation(*problem.arguments):
                # As in Triton's autotuner, a configuration that the GPU cannot hold drops out.
                with suppress(OutOfResources):
                    launch()
                    yield str(launch), launch


def _call_through_mock(bundle: Bundle, problem: _Problem) -> None:
    """The mock driver has memory of its own, so tensors are copied there and back."""
    views = {
        number: problem.arguments[number].view(torch.uint8).numpy().view(STORAGE[memref.dtype])
        for number, memref in problem.case.memrefs.items()
    }
    for number, result in execute(bundle, Check(Trial(problem.case, problem.sizes)), views).items():
        np.copyto(views[number], result)
