"""What a kernel is compiled for, and that it is never stale."""

import functools
import importlib
import linecache
import subprocess
import sys
import types

import mlir_tile as tile
import numpy as np
import pytest
from kerneltest import reference, refused

OFFSET = 1
SETTINGS = {"nested": [2]}
TABLE = np.float32([3])
CONFIG = types.SimpleNamespace(inner=types.SimpleNamespace(value=4))


@pytest.fixture
def compilations(monkeypatch):
    texts, compile = [], tile.compiler.compile

    def record(text, *args, **kwargs):
        texts.append(text)
        return compile(text, *args, **kwargs)

    monkeypatch.setattr(tile.compiler, "compile", record)
    return texts


def result_of(kernel, *args, **kwargs):
    x = np.zeros(1, np.float32)
    kernel(x, *args, **kwargs)
    return x[0]


def test_only_sizes_that_shape_a_tile_are_compiled_in(compilations):
    @reference
    def double(x, factor=2):
        for row in tile.grid(len(x)):
            x[row] *= factor

    for shape in (2, 3), (5, 3), (2, 4), (9, 3):
        x = np.ones(shape, np.int32)
        double(x)
        double(factor=shape[0], x=x)
        assert (x == 2 * shape[0]).all()
    assert ["memref<?x3xi32>" in text for text in compilations] == [True, False]
    with pytest.raises(tile.CompileError, match="needs the size of axis 1 of `x`"):
        double.ir(tile.i32[:, :])


def test_strided_arguments():
    @reference
    def increment(x):
        for rows, columns in tile.grid(*x.shape, block=2):
            x[rows, columns] += 1

    got, want = np.zeros((4, 6), np.int8), np.zeros((4, 6), np.int8)
    for key in np.s_[:, :], np.s_[1:, 1:4], np.s_[::-2, ::3]:
        increment(got[key])
        increment(got[key].T)
        want[key] += 2
    assert (got == want).all()


def test_constants_and_optional_arguments():
    @reference
    def kernel(x, bias=None, *, value=0, then=lambda v: v):
        for _ in tile.grid(1):
            x[0] = then(value if bias is None else bias[0])

    assert result_of(kernel, value=2) == 2
    assert result_of(kernel, np.float32([4]), then=tile.sqrt) == 2
    assert result_of(kernel.using(constants={"value": 3})) == 3
    signs = [np.signbit(result_of(kernel, value=value)) for value in (0.0, -0.0)]
    assert signs == [False, True]


def test_python_floats_are_as_wide_as_the_arrays():
    @reference
    def fill(x, value):
        x[:] = value / 3

    x = np.zeros(1)
    fill(x, 0.1)
    assert x[0] == 0.1 / 3
    assert "f64" not in fill.ir(tile.f16[:], 0.1)


def test_annotations_give_the_signature():
    @reference
    def fill(x: "tile.u8[:, 4]", value: tile.u8, scale: float):
        x[:] = value * scale

    x = np.zeros((2, 4), np.uint8)
    fill.compile().fill(x, 200, 0.5)
    assert (x == 100).all()
    fill(x, 200, 1)
    assert (x == 200).all()


def test_params_compile_nothing_new_and_fastmath_is_scoped():
    @reference
    def kernel(x):
        for _ in tile.grid(1):
            with tile.fastmath():
                fast = tile.exp(x[0])
            x[0] = fast * tile.param("gain", 2.0) + tile.log(fast)

    tuned = kernel.using(params={"gain": 5})
    assert (result_of(kernel), result_of(tuned)) == (2, 5)
    text = kernel.ir(tile.f32[:])
    assert text == tuned.ir(tile.f32[:])
    assert [line.split()[2] for line in text.splitlines() if "fastmath<" in line] == ["math.exp"]


def test_a_kernel_calls_a_kernel():
    @reference
    def add(x, amount):
        for i in tile.grid(len(x)):
            x[i] += amount

    @reference
    def twice(x):
        add(x, 1)
        add(x[:1], 0.5)

    assert result_of(twice) == 1.5


def helper(extra=5):
    return extra


class Native:
    value = 6

    def __getitem__(self, key):
        return OFFSET * 1000


def test_changes_are_noticed(monkeypatch, compilations):
    captured, native = 7, Native()

    @reference
    def kernel(x):
        parts = SETTINGS["nested"][0], TABLE[0], CONFIG.inner.value, helper(), Native.value
        x[:] = sum(parts) + captured + native[0] + abs(0)

    module = sys.modules[__name__]
    assert result_of(kernel) == result_of(kernel) == 1027 and len(compilations) == 1
    changes = [
        lambda: monkeypatch.setitem(SETTINGS, "nested", [3]),
        lambda: SETTINGS["nested"].insert(0, 4),
        lambda: monkeypatch.setattr(module, "TABLE", np.float32([4])),
        lambda: TABLE.fill(5),
        lambda: monkeypatch.setattr(CONFIG.inner, "value", 5),
        lambda: monkeypatch.setattr(helper, "__defaults__", (6,)),
        lambda: monkeypatch.setattr(helper, "__code__", (lambda extra: extra + 1).__code__),
        lambda: monkeypatch.setattr(module, "helper", lambda: 8),
        lambda: monkeypatch.setattr(Native, "value", 7),
        lambda: monkeypatch.setattr(module, "abs", lambda _: 1, raising=False),
    ]
    for count, change in enumerate(changes, 1):
        change()
        assert result_of(kernel) == 1027 + count
    captured = 17
    assert result_of(kernel) == 1047
    monkeypatch.setattr(module, "OFFSET", 2)
    assert result_of(kernel) == 2047


def test_changes_to_a_flat_dict_are_noticed():
    options = {"a": 1}

    @reference
    def kernel(x):
        x[:] = sum(options.values())

    for key, value, total in ("a", 1, 1), ("a", 2, 2), ("b", 3, 5):
        options[key] = value
        assert result_of(kernel) == total


def test_indirect_reads_are_noticed():
    settings, weights = types.ModuleType("settings"), [1]
    total = functools.partial(sum, weights)

    @reference
    def kernel(x):
        x[:] = getattr(settings, "extra", 0) + total()

    assert result_of(kernel) == 1
    settings.extra = 10
    assert result_of(kernel) == 11
    weights.append(2)
    assert result_of(kernel) == 13


def test_a_kernel_changes_nothing_outside_itself():
    @reference
    def kernel(x):
        SETTINGS["other"] = 1  # here

    with refused("cannot change a dict from outside"):
        result_of(kernel)


SCRIPT = """
import numpy as np, mlir_tile as tile
def step(v):
    return v + {}
@tile.kernel(target="reference")
def kernel(x):
    for i in tile.grid(len(x)):
        for _ in range(3):
            x[i] = step(x[i])
"""
RUN = "x = np.zeros(1, np.float32); kernel(x); print(x[0])\n"


def test_an_edited_file_counts_only_once_it_is_reloaded(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    path = tmp_path / "édited.py"
    path.write_bytes(b"\xef\xbb\xbf" + SCRIPT.format(1).replace("\n", "\r\n").encode())
    module = importlib.import_module("édited")
    path.write_text(SCRIPT.format(20))
    assert result_of(module.kernel) == 3
    assert result_of(importlib.reload(module).kernel) == 60


def test_notebook_cells():
    """IPython keeps each cell in `linecache`."""
    namespace = {}
    for number, cell in enumerate([SCRIPT.format(1), "def step(v):\n    return v + 2\n"], 1):
        name = f"<cell {number}>"
        linecache.cache[name] = len(cell), None, cell.splitlines(keepends=True), name
        exec(compile(cell, name, "exec"), namespace)
        assert result_of(namespace["kernel"]) == 3 * number


def test_scripts_without_a_name(tmp_path):
    def run(*arguments, **streams):
        return subprocess.run(
            [sys.executable, *arguments], capture_output=True, text=True, **streams
        )

    script = SCRIPT.format(1) + RUN
    assert run("-c", script, "argument").stdout == "3.0\n"
    (tmp_path / "script").write_text(script)
    with open(tmp_path / "script") as file:
        assert run("-", stdin=file).stdout == "3.0\n"
    assert 'run it as python -c "$(cat)"' in run("-", input=script).stderr
