"""Runs work in a child process, where a crash, a hang or a ruined GPU context costs one item."""

import multiprocessing
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from ..errors import BenchError

Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Failure:
    reason: str


def run_isolated(
    work: Callable[[Item], Result], items: Sequence[Item], deadline: float, patience: float = 90
) -> Iterator[Result | Failure]:
    """Yields an outcome for each item, and starts a new process after each failure.

    An item may take `patience` seconds, and none runs after `deadline` of `time.monotonic`.
    """
    context = multiprocessing.get_context("spawn")
    done = 0
    while done < len(items) and time.monotonic() < deadline:
        receiver, sender = context.Pipe(duplex=False)
        child = context.Process(target=_serve, args=(work, items[done:], sender))
        child.start()
        sender.close()
        try:
            outcome: Any = None
            while done < len(items) and not isinstance(outcome, Failure):
                if not receiver.poll(max(0, min(patience, deadline - time.monotonic()))):
                    outcome = Failure("out of time")
                else:
                    try:
                        outcome = receiver.recv()
                    except EOFError:
                        child.join(timeout=5)
                        outcome = Failure(f"its process ended with status {child.exitcode}")
                done += 1
                yield outcome
        finally:
            child.kill()
            child.join()
            receiver.close()
    yield from [Failure("out of time")] * (len(items) - done)


def _serve(work: Callable[[Item], Result], items: Sequence[Item], sender: Connection) -> None:
    try:
        for item in items:
            sender.send(work(item))
    except BenchError as error:
        sender.send(Failure(str(error)))
    except Exception as error:
        sender.send(Failure(f"{type(error).__name__}: {str(error).strip()[:400]}"))
