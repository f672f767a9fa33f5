"""The two ways in which a part of the benchmark ends without a result."""

import importlib.util


class BenchError(Exception):
    """Something that should have worked did not."""


class Unavailable(BenchError):
    """This machine lacks what a part needs."""


def require_module(name: str, remedy: str = "'make bench' installs it") -> None:
    if importlib.util.find_spec(name) is None:
        raise Unavailable(f"this Python has no '{name}'; {remedy}")
