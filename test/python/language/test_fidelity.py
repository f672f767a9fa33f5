"""Corners of Python and NumPy, in which a kernel must do the same or say that it cannot."""

import collections
import copy
import dataclasses
import fractions
import math

import mlir_tile as tile
import numpy as np
import pytest
from kerneltest import reference, refused

TABLE = np.int32([3, 5, 7, 9])


@reference
def _tabulate(out, x, n, *, function):
    for i in tile.grid(len(out)):
        out[i] = function(x, n, i)


def check_like_python(function, x=TABLE, n=2):
    """`function(x, n, i)` gives in a kernel what it gives outside, for three values of `i`."""
    want = np.float64([function(x, n, i) for i in range(3)])
    got = np.empty_like(want)
    _tabulate(got, x, n, function=function)
    np.testing.assert_array_equal(got, want)


@pytest.mark.parametrize(
    "function",
    [
        lambda x, n, i: x[-i - 1],
        lambda x, n, i: x[-1 - i],
        lambda x, n, i: x[-n + i],
        lambda x, n, i: x[-1 * i],
        lambda x, n, i: x[~i],
        lambda x, n, i: x[:][~i],
        lambda x, n, i: x[-2 * 1 :].sum(),
        lambda x, n, i: TABLE[-i],
        lambda x, n, i: TABLE[-1 - i] + TABLE[-1] + TABLE[-2:].sum(),
    ],
)
def test_an_index_that_begins_with_a_sign_counts_from_the_end(function):
    check_like_python(function)


def test_an_inverted_mask_is_still_a_mask():
    def keep_large(x, n, i):
        values = x[:].copy()
        is_large = values > 3 + 2 * i
        values[~is_large] = 0
        return values.sum()

    check_like_python(keep_large)


def test_a_second_subscript_places_its_axes_by_itself():
    cube, picks = np.arange(27).reshape(3, 3, 3), np.int32([2, 0, 1])
    check_like_python(lambda x, n, i: x[i][:, picks], cube)
    check_like_python(lambda x, n, i: x[i][picks, :], cube)
    check_like_python(lambda x, n, i: x[i, :, picks], cube)


@pytest.mark.parametrize(
    "function",
    [
        lambda x, n, i: (i > 0) + (i < n),
        lambda x, n, i: (i > 1) - (i < 1),
        lambda x, n, i: True + (i > 0),
        lambda x, n, i: -(i > 0),
        lambda x, n, i: math.pow(n, -i),
        lambda x, n, i: 5 if (i > 0) is True else 6,
        lambda x, n, i: 5 if (i > 0) is not False else 6,
        lambda x, n, i: (i is True) + (x is None),
        lambda x, n, i: len(range(i, n - 1)),
        lambda x, n, i: isinstance(n, int) + 2 * isinstance(n, float),
        lambda x, n, i: isinstance(n / 2, float) + 2 * isinstance(i > 0, bool),
        lambda x, n, i: isinstance(x[i], int) + 2 * isinstance(x[i], np.integer),
        lambda x, n, i: isinstance(x, np.ndarray) + 2 * isinstance(x[:], np.ndarray | str),
        lambda x, n, i: np.isscalar(n) + 2 * np.isscalar(x[:]),
        lambda x, n, i: min(np.uint8(x[i]), n + 255),
        lambda x, n, i: max(np.uint32(x[i]), -n),
    ],
)
def test_scalars(function):
    check_like_python(function)


@pytest.mark.parametrize(
    "function",
    [math.ceil, math.floor, math.trunc, int, lambda quotient: int(np.ceil(quotient))],
)
def test_a_rounded_quotient_of_integers_is_exact(function):
    for n in 2**24 + 1, -(2**33) - 3:
        got = np.zeros(3, np.int64)
        _tabulate(got, TABLE, n, function=lambda x, n, i: function(n / (i + 2)))
        assert got.tolist() == [function(n / (i + 2)) for i in range(3)]


def test_numpy_takes_our_types():
    check_like_python(lambda x, n, i: np.iinfo(x.dtype).max - np.arange(3, dtype=x.dtype)[i])
    check_like_python(lambda x, n, i: np.finfo(x.dtype).max, np.float16([1]))


def test_numpy_scalars_keep_their_types():
    small = np.int8([100, 101, 102])
    check_like_python(lambda x, n, i: x[i] * n, small, np.int32(100))
    check_like_python(lambda x, n, i: (n << 31) >> 30, small, np.uint32(3))
    check_like_python(lambda x, n, i: n >> 60, small, 2**63)


@pytest.mark.parametrize(
    ("declared", "fitting", "other"),
    [(tile.i8, 127, 128), (tile.u8, 0, -1), (np.int16, -5, 2**15), (int, 2**62, 2**63)],
)
def test_an_integer_must_fit_its_annotation(declared, fitting, other):
    @reference
    def fill(x, value: declared):
        x[...] = value

    x = np.zeros(1, np.int64)
    fill(x, fitting)
    with pytest.raises(ValueError, match=f"`value` must be .*, which cannot hold {other}"):
        fill(x, other)
    assert x[0] == fitting


def test_a_negative_power_of_an_integer_fails():
    check_like_python(lambda x, n, i: n**i)
    for function in lambda x, n, i: n**-i, lambda x, n, i: (x[:] ** (x[:] - 4)).sum():
        with pytest.raises(tile.KernelAssertionError, match="negative power"):
            _tabulate(np.empty(3), TABLE, 2, function=function)


@dataclasses.dataclass(frozen=True)
class Box:
    value: float


def test_equal_constants_of_other_types_or_signs_share_no_code():
    @reference
    def describe(x, holder):
        value = holder.value if isinstance(holder, Box) else holder[0]
        x[...] = math.copysign(len(type(value).__name__), value)

    x = np.zeros(1, np.float32)
    for hold in Box, lambda value: (value,):
        for value, want in (0, 3), (False, 4), (0.0, 5), (-0.0, -5):
            describe(x, hold(value))
            assert x[0] == want


def test_any_real_number_is_a_run_time_scalar():
    @reference
    def fill(x, value):
        x[...] = float(value)

    x = np.zeros(1, np.float32)
    for denominator in 2, 4:
        fill(x, fractions.Fraction(1, denominator))
        assert x[0] == 1 / denominator


def test_a_captured_array_of_another_library_is_not_stale():
    class Foreign:
        __slots__ = ()
        __dlpack__ = (gain := np.float32([2])).__dlpack__

        def __float__(self):
            return tile.arrays.to_numpy(self).item()

    foreign = Foreign()

    @reference
    def fill(x):
        x[...] = float(foreign)

    x = np.zeros(1, np.float32)
    for gain in 2, 3:
        Foreign.gain[0] = gain
        fill(x)
        assert x[0] == gain


def test_an_inlined_kernel_keeps_its_constants():
    @reference
    def fill(x, *, VALUE=1):
        x[...] = VALUE

    seven = fill.using(constants={"VALUE": 7})

    @reference
    def outer(x):
        seven(x[:1])
        seven(x[1:], VALUE=8)

    outer(x := np.zeros(2))
    assert x.tolist() == [7, 8]

    tuned = fill.using(params={"p": 1})

    @reference
    def calls_tuned(x):
        tuned(x)  # here

    with refused("cannot have params of its own"):
        calls_tuned(x)


def test_what_holds_a_kernel_can_be_copied():
    assert copy.deepcopy({"kernel": _tabulate})["kernel"] is _tabulate


def shift(x):
    x[1:] = x[:-1]


def reverse(x):
    x[...] = x[::-1]


def transpose(x):
    x[...] = x.T


def change_a_copy(x):
    saved = np.array(x)
    saved[1:] = 0
    x[0] = saved[1]


def copy_to_a_chosen_view(x):
    target = x[1:] if len(x) > 1 else x[:-1]
    target[...] = x[:-1]


@pytest.mark.parametrize(
    "function", [shift, reverse, transpose, change_a_copy, copy_to_a_chosen_view]
)
def test_copies_on_the_host_may_overlap(function):
    got, want = np.arange(16).reshape(4, 4), np.arange(16).reshape(4, 4)
    function(want)
    reference(function)(got)
    np.testing.assert_array_equal(got, want)


def test_a_grid_stores_to_the_arrays_of_a_list():
    @reference
    def fill(x, y):
        arrays = [x, y]
        for i in tile.grid(len(x)):
            arrays[1][i] = i

    fill(x := np.zeros(2), y := np.zeros(2))
    assert (x.tolist(), y.tolist()) == ([0, 0], [0, 1])


def test_augmented_assignment_changes_a_list_in_place():
    def extend(items, item):
        items += [item]

    def collect(x, n, i):
        items = [i]
        extend(items, n)
        return sum(items)

    check_like_python(collect)


def advance_an_iterator(x, n, i):
    total, weights = 0, iter((1, 2, 3, 4))
    for _ in range(n):
        total += next(weights)  # here
    return total


def slide_a_window(x, n, i):
    window = collections.deque([0, 0], maxlen=2)
    for _ in range(n):
        window.appendleft(1)  # here
    return sum(window)


def accumulate_in_a_comprehension(x, n, i):
    total = 0
    sums = [total := total + k for k in (n, i)]  # here
    return total + sums[0]


def choose_by_a_key(x, n, i):
    return max(x[:], key=lambda value: -value)  # here


def round_to_tenths(x, n, i):
    return round(n / 3, 1)  # here


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (round_to_tenths, r"round\(\) in a kernel: too many"),
        (advance_an_iterator, "cannot change this tuple_iterator"),
        (slide_a_window, "cannot change this deque"),
        (accumulate_in_a_comprehension, "a comprehension cannot assign to `total`"),
        (choose_by_a_key, "must be known at compile time"),
    ],
)
def test_what_cannot_be_done_as_in_python_is_refused(function, message):
    with refused(message):
        _tabulate(np.empty(3), TABLE, 2, function=function)
