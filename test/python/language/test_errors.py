"""Errors, remarks and failed assertions point at the user's line."""

import itertools

import mlir_tile as tile
import numpy as np
import pytest
from kerneltest import marked_line, on_emulator, reference, refused

X = np.zeros((4, 8), np.float32)


@reference
def in_grid(x, n, *, body):
    for i in tile.grid(len(x)):
        body(x, i + n)


def one_sided(x, i):
    if i > 0:
        t = x[i]
    x[i] = t  # here


def changes_type(x, i):
    t = x[i]
    for _ in range(i):
        t = t.astype(tile.f16)  # here


def sides_differ(x, i):
    t = x[i, :2]
    if i:
        t = x[i, :3]
    x[i, :2] = t  # here


def leaks_from_loop(x, i):
    for k in range(i):
        t = x[k]
    x[i] = t  # here


def appends_in_loop(x, i):
    rows = []
    for k in range(3):
        rows.append(x[k])  # here


def narrows_in_place(x, i):
    t = tile.zeros(8, tile.i32)
    t += x[i]  # here


def stores_to_a_copy(x, i):
    x[i, :4][1] = 0  # here


def nests_grids(x, i):
    for _ in tile.grid(2):  # here
        pass


def catches(x, i):
    try:  # here
        x[i] = 0
    finally:
        pass


def recurses(x, i):
    recurses(x, i)  # here


def loops_forever(x, i):
    for _ in tile.unroll(itertools.count()):  # here
        pass


def chooses_arrays(x, i):
    (x if i else x.T)[0, 0] = 1  # here


def computed_negative(x, i, last=-1):
    x[last] = 0  # here


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (one_sided, "`t` is assigned on only one side"),
        (changes_type, r"`t` changes its type in the loop on line \d+: f32\[8\] and f16\[8\]"),
        (sides_differ, r"`t` differs .* f32\[3\] and f32\[2\]"),
        (leaks_from_loop, "`t` is first assigned in the loop"),
        (appends_in_loop, "cannot change this list; unroll"),
        (narrows_in_place, r"cannot update i32\[8\] in place"),
        (stores_to_a_copy, "only a tile that is a variable"),
        (nests_grids, "a grid cannot be inside another"),
        (catches, r"cannot contain .*\(Try\)"),
        (recurses, "nest more than 32 deep"),
        (loops_forever, "more than 200000 times"),
        (chooses_arrays, "only the host can choose"),
        (computed_negative, "could mean either end"),
        (lambda x, i: x[i, :3] + x[i, :4], r"broadcast the shapes \(3,\), \(4,\)"),  # here
        (lambda x, i: x[0, :i], "length of a slice must be known at compile time"),  # here
        (lambda x, i: x[0, 3:3], "a tile holds 1 to"),  # here
        (lambda x, i: x[0, 1, 2], "too many indices"),  # here
        (lambda x, i: x[0.5], "expected an integer"),  # here
        (lambda x, i: x[0, x[0] > 0], "a mask cannot be an index"),  # here
        (lambda x, i: x[0][8:][9], "outside an axis|a tile holds"),  # here
        (lambda x, i: x * 2, "an array is memory"),  # here
        (lambda x, i: 1 if x[0] > 0 else 2, "a condition must be a scalar"),  # here
        (lambda x, i: x[0] & 1, "& is not defined on f32"),  # here
        (lambda x, i: x[0].astype(tile.i8) + 300, "300 is out of the range of i8"),  # here
        (lambda x, i: x[0].astype(complex), "not an element type"),  # here
        (lambda x, i: x[:2, :3] @ x[:2, :3], "cannot multiply matrices"),  # here
        (lambda x, i: np.sort(x[0]), "numpy.sort does not work on tiles"),  # here
        (lambda x, i: tile.reduce(lambda a, b: a > b or x[0], x[0]), "differs"),  # here
        (lambda x, i: (1, 2)[i], "must be known at compile time"),  # here
        (lambda x, i: nonesuch, "name 'nonesuch' is not defined"),  # noqa: F821  # here
        (lambda x, i: 1 // 0, "division or modulo by zero"),  # here
    ],
)
def test_refused(body, message):
    with refused(message) as caught:
        in_grid(X, 0, body=body)
    assert caught.value.diagnostics[-1].message == "called from here"
    assert "body(x, i + n)\n        ^" in str(caught.value)


def test_programs_share_no_variables():
    @reference
    def kernel(x):
        total = 0
        for i in tile.grid(len(x)):
            total += x[i, 0]  # here

    with refused("`total` is assigned in the grid"):
        kernel(X)


def test_the_host_has_no_tiles_and_no_results():
    @reference
    def arange(x):
        tile.arange(4)  # here

    @reference
    def returns(x):  # here
        return len(x)

    @reference
    def stops(x):
        for _ in tile.grid(2):  # here
            break

    for kernel, message in (
        (arange, "only on the device"),
        (returns, "cannot return"),
        (stops, "continue"),
    ):
        with refused(message):
            kernel(X)
    with pytest.raises(RuntimeError, match="only inside a function that is decorated"):
        tile.zeros(3)


def test_errors_of_the_compiler():
    @tile.kernel(target="sm_90", emulate=True)
    def kernel(x):
        for i in tile.grid(len(x), threads=4096):  # here
            x[i] = 0

    with refused("4096"):
        kernel(X)


@pytest.mark.parametrize("place", [lambda kernel: kernel, on_emulator], ids=["reference", "sm_90"])
def test_assertions(place):
    @reference
    def kernel(x, n):
        assert x.dtype == np.float32, f"got {x.dtype}"  # constant
        assert n < len(x)  # host
        for i in tile.grid(len(x)):
            if x[i, 0] < n:
                raise ValueError(f'"é" {i} is small')  # device

    def expect(mark, message, *args):
        where = rf"test_errors.py:{marked_line(kernel, mark)}:\d+: .*"
        with pytest.raises(tile.KernelAssertionError, match=where + message):
            place(kernel)(*args)

    place(kernel)(X, 0)
    expect("# constant", "got f64", X.astype(float), 0)
    expect("# host", r"assert n < len\(x\)", X, 4)
    expect("# device", '"é" {i} is small', X, 1)


def test_remarks():
    def fetch(x, part):
        return x[part]  # here

    @tile.kernel(target="sm_90", emulate=True)
    def kernel(x, y):
        for part in tile.grid(len(x), block=512):
            y[part] = fetch(x, part)  # here

    remarks = kernel.compile(tile.f32[:], tile.f32[:]).remarks
    assert {remark.file for remark in remarks} == {__file__}
    assert {marked_line(fetch), marked_line(kernel)} <= {remark.line for remark in remarks}


def test_wrong_calls():
    @reference
    def kernel(x: tile.f32[:, 8], n: int, *, SIZE=1):
        pass

    for error, message, args, kwargs in [
        (TypeError, "`n` is missing", [X], {}),
        (TypeError, "too many", [X, 1, 2], {}),
        (TypeError, "'size'", [X, 1], {"size": 2}),
        (TypeError, r"`x` must be f32\[:, 8\], got f64\[4, 8\]", [X.astype(float), 1], {}),
        (ValueError, r"got f32\[8, 4\]", [X.T, 1], {}),
        (TypeError, "`x` must be .*, got int", [1, 1], {}),
        (TypeError, "`n` must be a number", [X, X], {}),
        (TypeError, "`n` is a list", [X, [1]], {}),
    ]:
        with pytest.raises(error, match=message):
            kernel(*args, **kwargs)
    with pytest.raises(TypeError, match="cannot be or hold an array"):
        kernel.ir(X, 1, SIZE=X)
    with pytest.raises(ValueError, match="unknown param 'nonesuch'"):
        kernel.using(params={"nonesuch": 1})(X, 1)
