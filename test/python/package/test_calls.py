"""Calls with host arrays, on one target of each engine."""

import gc
import weakref
from concurrent.futures import ThreadPoolExecutor

import ml_dtypes
import mlir_tile as tile
import numpy as np
import pytest
from numpy.testing import assert_array_equal


@pytest.fixture(scope="module", params=["reference", "sm_90", "vulkan", "ipu2"])
def module(request, programs):
    return tile.compile(programs, request.param, emulate=True)


@pytest.fixture(scope="module")
def one(programs):
    """For what is checked before any engine is reached."""
    return tile.compile(programs, "reference")


def floats(*shape):
    return np.arange(np.prod(shape), dtype=np.float32).reshape(shape) + 1


def test_writes_in_place_at_any_alignment(module):
    for shift in (0, 1, 3):
        x, whole = floats(40)[shift:], np.zeros(50, np.float32)
        assert module.scale(x, whole[shift:40], 2) is None
        assert_array_equal(whole, np.pad(x * 2, (shift, 10)))


VIEWS = {
    "transposed": lambda a: a[:5, :3].T,
    "stepped": lambda a: a[1:7:2, ::2],
    "reversed": lambda a: a[2::-1, 9:4:-1],
}


@pytest.mark.parametrize("view", VIEWS.values(), ids=VIEWS)
def test_strided_views(module, view):
    x, y, expected = floats(8, 10), -floats(8, 10), -floats(8, 10)
    module.copy(view(x), view(y))
    view(expected)[...] = view(x)
    assert_array_equal(y, expected)


def test_broadcast_and_empty_arrays(module):
    y = np.zeros((3, 4), np.float32)
    module.copy(np.broadcast_to(floats(4), (3, 4)), y)
    assert_array_equal(y, [[1, 2, 3, 4]] * 3)
    module.copy(np.zeros((0, 4), np.float32), y)
    assert not y.any()


def test_overlapping_arguments_are_one_memory(module):
    data, seen = np.zeros(4, np.int32), np.zeros(1, np.int32)
    module.relay(data[:2], data[1:], seen)
    assert (seen[0], list(data)) == (7, [0, 7, 0, 0])
    module.relay(data[:2], data[2:], seen)
    assert seen[0] == 0


def test_interleaved_views_do_not_undo_each_other(module):
    data = floats(2, 8)
    module.copy(data[:, ::2], data[:, 1::2])
    assert_array_equal(data, floats(2, 8)[:, ::2].repeat(2, axis=1))


def scalar_arguments(**values):
    values = {"flag": True, "byte": 200, "long": -(2**63), "half": 0.1, "brain": 1.5} | values
    dtypes = (bool, np.uint8, np.int64, np.float16, ml_dtypes.bfloat16)
    pairs = zip(dtypes, values.values(), strict=True)
    return [part for dtype, value in pairs for part in (np.zeros(1, dtype), value)]


def test_scalars(module):
    arguments = scalar_arguments()
    module.scalars(*arguments)
    assert [a[0] for a in arguments[::2]] == [True, 200, -(2**63), np.float16(0.1) * 2, 1.5]
    arguments = scalar_arguments(
        flag=np.True_, byte=np.int8(-1), long=2**64 - 1, half=3, brain=ml_dtypes.bfloat16(-2)
    )
    module.scalars(*arguments)
    assert [a[0] for a in arguments[::2]] == [True, 255, -1, 6, -2]


def test_assertions_are_exceptions_and_the_module_lives_on(module):
    with pytest.raises(tile.KernelAssertionError, match=r"programs.mlir:\d+:3: no elements$"):
        module.checked(np.zeros(0, np.int32))
    with pytest.raises(AssertionError, match=r"programs.mlir:\d+:5: negative$"):
        module.checked(np.array([1, -1], np.int32))
    module.checked(np.array([1, 1], np.int32))


def test_params(module):
    assert module.params == {"bias": 0, "value": 7}
    y, a = np.zeros(2, np.float32), np.zeros(2, np.int32)
    module.params.update(bias=0.1, value=2**32 - 5)
    try:
        assert module.params == {"bias": float(np.float32(0.1)), "value": -5}
        module.scale(y, y, 0)
        module.relay(a, a, a[:1])
    finally:
        module.params.update(bias=0, value=7)
    assert (y[0], a[1]) == (np.float32(0.1), -5)


def test_time_repeats_in_place(module):
    x = floats(3)
    assert module.scale.time(x, x, 2, repeats=3) > 0
    assert_array_equal(x, floats(3) * 8)


def test_threads_get_their_own_results_and_failures(module):
    def work(number):
        x = floats(8)
        module.scale(x, x, number)
        try:
            module.checked(np.array([-(number % 2)], np.int32))
        except tile.KernelAssertionError:
            return x[0], True
        return x[0], False

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(12))) == [(n, n % 2 == 1) for n in range(12)]


def test_read_only_arrays_serve_only_as_inputs(one):
    frozen, y = floats(2, 2), floats(2, 2)
    frozen.flags.writeable = False
    one.copy(frozen, y)
    with pytest.raises(ValueError, match="argument 1 of 'copy': the array is read-only"):
        one.copy(y, frozen)


X = floats(4)
UNALIGNED = np.zeros(17, np.uint8)[1:].view(np.float32)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ((X, X), TypeError, "'scale' takes 3 arguments, but got 2"),
        ((X, X.astype(float), 1), TypeError, r"1 \(y\) of 'scale': .* float32 .* got float64"),
        ((X.view(np.int32), X, 1), TypeError, "takes float32 elements, but got int32"),
        ((X.view(np.complex64), X, 1), TypeError, "got complex64"),
        ((1.0, X, 1), TypeError, "takes an array, but got a number"),
        ((X, X, X), TypeError, "f32 takes a number, but got an array"),
        (([1.0], X, 1), TypeError, "argument 0 of 'scale': expected .* but got list"),
        ((X, X, None), TypeError, "but got NoneType"),
        ((X, X, 1j), TypeError, "but got complex"),
        ((X, X.astype(">f4"), 1), TypeError, "argument 1 cannot be shared through DLPack: .*byte"),
        ((X.astype(object), X, 1), TypeError, "cannot be shared through DLPack"),
        ((X.reshape(2, 2), X, 1), ValueError, r"memref<\?xf32> does not match the shape \(2, 2\)"),
        ((X[::2], X, 1), ValueError, r"strides \(2,\) .* pass a contiguous array"),
        ((UNALIGNED, X, 1), ValueError, "not a multiple of the size"),
        ((X, X, 1e39), ValueError, r"f32 cannot hold 1e\+39"),
        ((X, X, 2**64), ValueError, "more than 64 bits"),
    ],
)
def test_wrong_arguments(one, arguments, error, message):
    with pytest.raises(error, match=message):
        one.scale(*arguments)


@pytest.mark.parametrize("value", [{"flag": 2}, {"byte": 256}, {"byte": -129}, {"half": 65520}])
def test_numbers_out_of_range(one, value):
    with pytest.raises(ValueError, match="cannot hold"):
        one.scalars(*scalar_arguments(**value))


def test_an_integer_takes_no_float(one):
    with pytest.raises(TypeError, match="i8 takes an integer, but got the float 1"):
        one.scalars(*scalar_arguments(byte=1.0))


def test_entries_describe_themselves(one):
    assert list(one) == ["scale", "copy", "relay", "scalars", "checked"]
    assert one["scale"].arguments == [
        ("x", "memref<?xf32>", True, "float32", (None,), False),
        ("y", "memref<?xf32>", True, "float32", (None,), True),
        ("", "f32", False, "float32", (), False),
    ]
    with pytest.raises(AttributeError, match="unknown entry 'same'; expected one of scale, copy"):
        one.same()


def test_nothing_is_kept_alive(programs):
    module, x = tile.compile(programs, "reference"), floats(4)
    entry, references = module.scale, [weakref.ref(module), weakref.ref(x)]
    del module
    entry(x, x, 1)
    del entry, x
    gc.collect()
    assert [reference() for reference in references] == [None, None]


def test_describing_saving_and_restoring():
    whole = floats(4, 6)
    view = whole[::-2, 1:4]
    info = tile.describe(view)
    assert info == ("float32", (2, 3), (-12, 1), "cpu", view.ctypes.data, False)
    assert not info.is_contiguous and tile.describe(whole[:1, :2]).is_contiguous
    assert tile.describe(3) is None
    saved = tile.arrays.to_numpy(view)
    whole[...] = 0
    tile.arrays.assign(view, saved)
    assert_array_equal(view, floats(4, 6)[::-2, 1:4])
    assert np.count_nonzero(whole) == 6


def test_a_librarys_refusal_takes_one_line(one):
    class Unshareable:
        def __dlpack__(self, **kwargs):
            raise RuntimeError("it has no memory\nframe #0")

    with pytest.raises(TypeError) as caught:
        one.scale(Unshareable(), floats(4), 1.0)
    assert str(caught.value) == "argument 0 cannot be shared through DLPack: it has no memory"


def test_a_dispatcher_asks_once_for_each_kind_of_call(one):
    class Scaler(tile.Dispatcher):
        misses = 0

        def _specialize(self, x, y, mode=0):
            self.misses += 1
            return one.scale, (1, 0, -1 % (3 + (mode != 0))), [mode + 2.0]

    scaler, x = Scaler([2, "mode"]), floats(4)
    for arguments, keywords, misses, factor in [
        ((), {}, 1, 2),
        ((), {}, 1, 2),
        ((1,), {}, 2, 3),
        ((2,), {}, 3, 4),
        ((), {"mode": 2}, 4, 4),
        ((), {"mode": 2, "stream": None}, 4, 4),
    ]:
        y = np.zeros(4, np.float32)
        scaler(y, x, *arguments, **keywords)
        assert (scaler.misses, y[0]) == (misses, factor)
    scaler(y[:2], x)
    assert scaler.misses == 5
