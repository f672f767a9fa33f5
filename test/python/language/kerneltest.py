"""What the tests of the kernel language share."""

import contextlib
import importlib.util
import inspect
import linecache
from pathlib import Path

import mlir_tile as tile
import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[3]

# The interpreter defines the dialect, and the compiler has tests of its own against it.
reference = tile.kernel(target="reference")


def on_emulator(kernel):
    return kernel.using(target="sm_90", emulate=True)


def example(name):
    spec = importlib.util.spec_from_file_location(name, ROOT / "examples/python" / f"{name}.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def random(shape, dtype=np.float32, seed=0):
    return np.random.default_rng(seed).standard_normal(shape).astype(dtype)


def assert_close(got, want, rtol=None):
    want = np.asarray(want)
    assert got.shape == want.shape
    if got.dtype.kind != "f":
        np.testing.assert_array_equal(got, want)
        return
    rtol = rtol or 8 * np.finfo(got.dtype).eps
    np.testing.assert_allclose(got, want, rtol=rtol, atol=rtol)


@reference
def _apply(a, b, out, *, function, count):
    for _ in tile.grid(1):
        result = function(*(a[...], b[...])[:count])
        assert result.shape == out.shape, f"the shape is {result.shape}"
        assert result.dtype.numpy_name == out.dtype.numpy_name, f"the type is {result.dtype}"
        out[...] = result


def check_like_numpy(function, *arrays, expected=None, rtol=None, emulated=False):
    """On tiles, `function` gives the values, the shape and the type that it gives on arrays."""
    with np.errstate(all="ignore"):
        want = np.asarray(function(*map(np.copy, arrays)) if expected is None else expected)
    got = np.zeros(want.shape, want.dtype)
    kernel = on_emulator(_apply) if emulated else _apply
    kernel(arrays[0], arrays[-1], got, function=function, count=len(arrays))
    assert_close(got, want, rtol)
    return got


def marked_line(function, mark="# here"):
    lines, first = inspect.getsourcelines(getattr(function, "function", function))
    return first + next(at for at, line in enumerate(lines) if mark in line)


@contextlib.contextmanager
def refused(message):
    """The error has this message, and is at a line that ends in `# here`."""
    with pytest.raises(tile.CompileError, match=message) as caught:
        yield caught
    first = caught.value.diagnostics[0]
    assert linecache.getline(first.file, first.line).rstrip().endswith("# here"), caught.value
