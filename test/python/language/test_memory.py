"""Subscripts of arrays, views, temporaries and atomics."""

import mlir_tile as tile
import numpy as np
import pytest
from kerneltest import assert_close, on_emulator, random, reference

ROWS, COLUMNS = np.int32([2, 0, 1]), np.uint8([4, 1, 3])


@reference
def load(x, out, *, pick):
    for _ in tile.grid(1):
        out[...] = pick(x)


@pytest.mark.parametrize(
    "pick",
    [
        lambda x: x[1, 2, 3],
        lambda x: x[-1, -2],
        lambda x: x[1][2],
        lambda x: x[:2, 1, 1:4],
        lambda x: x[..., -3:-1],
        lambda x: x[::2, None, ::-1, 4:0:-2],
        lambda x: x[ROWS],
        lambda x: x[ROWS, :, COLUMNS],
        lambda x: x[:, ROWS[:, None], COLUMNS],
        lambda x: x[1, :, COLUMNS],
        lambda x: x[None, :2, 1, [0, 4]],
        lambda x: x.T[1, 1:3],
    ],
)
def test_loads(pick):
    x = random((3, 4, 5))
    out = np.zeros(np.shape(pick(x)), np.float32)
    load(x, out, pick=pick)
    assert_close(out, pick(x))


def test_stores():
    def write(x):
        x[0] = 1
        x[1, :, 2] = x[2, 0, :4]
        x[2, ::2, ::-2] *= 3
        x[ROWS, 3, COLUMNS] += np.float32([10, 20, 30])
        x[1][1][1] = 5
        x[-1, -1, -1] = 2

    @reference
    def kernel(x):
        for _ in tile.grid(1):
            write(x)

    got, want = random((3, 4, 5)), random((3, 4, 5))
    on_emulator(kernel)(got)
    write(want)
    assert_close(got, want)


def test_slices_pad_and_do_not_wrap_or_clip():
    @reference
    def stencil(x, y):
        for i in tile.grid(range(0, len(x), 4)):
            y[0, i : i + 4] = x[i - 1 : i + 3] + x.padded(100)[i + 1 : i + 5]
        for _ in tile.grid(1):
            for i in tile.unroll(range(0, 8, 4)):
                y[1, i : i + 4] = x[i - 1 : i + 3] + x[:6].padded(100)[i + 1 : i + 5]

    y = np.zeros((2, 6), np.int32)
    stencil(np.arange(1, 7, dtype=np.int32), y)
    assert y.tolist() == [[2, 4, 6, 8, 10, 105]] * 2


def test_slice_lengths_follow_from_arithmetic():
    @reference
    def kernel(x, starts, y):
        for i in tile.grid(len(y)):
            start = starts[i]
            y[i, :3] = x[i * 3 : (i + 1) * 3] + x[start : 3 + start] + tile.arange(2 * i, 2 * i + 3)

    y = np.zeros((2, 3), np.int64)
    kernel(np.arange(10), np.int32([7, 1]), y)
    assert y.tolist() == [[7, 10, 13], [6, 9, 12]]


def test_where():
    @reference
    def kernel(x, y):
        for part in tile.grid(len(x), block=4):
            is_even = tile.arange(part) % 2 == 0
            t = x.padded(9).at[part].load(where=is_even)
            y.at[0, part].store(t, where=t > 0)
            y.at[1, tile.arange(part)].store(x.at[t].load(where=is_even), where=t != 2)

    y = np.full((2, 5), -1, np.int32)
    kernel(np.arange(5, dtype=np.int32), y)
    assert y.tolist() == [[-1, 9, 2, 9, 4], [0, 0, -1, 0, 4]]


def test_atomics():
    @reference
    def kernel(x, reals, old):
        for i in tile.grid(4):
            x.at[0].atomic_add(i, order="acq_rel")
            x.at[1].atomic_mul(2, where=i > 1)
            x.at[2:4].atomic_max(i * 4)
            x.at[4].atomic_min(i)
            x.at[5].atomic_and(6)
            x.at[6].atomic_or(8 << i)
            x.at[7].atomic_xor(i + 1)
            reals.at[0].atomic_fmax(i)
            reals.at[1].atomic_fmin(i)
        for _ in tile.grid(1):
            old[0] = x.at[8].atomic_exchange(200)
            old[1:3] = x.at[9:11].atomic_cas(np.uint8([5, 6]), 77)

    x, reals, old = np.full(11, 5, np.uint8), np.full(2, np.nan, np.float32), np.zeros(3, np.uint8)
    on_emulator(kernel)(x, reals, old)
    assert x.tolist() == [11, 20, 12, 12, 0, 4, 125, 1, 200, 77, 5]
    assert reals.tolist() == [3, 0] and old.tolist() == [5, 5, 5]


@reference
def copy_view(x, out, *, view):
    out[...] = view(x)


@pytest.mark.parametrize("layout", ["packed", "strided", "static"])
@pytest.mark.parametrize(
    "view",
    [
        lambda x: x[1],
        lambda x: x[1:, -1],
        lambda x: x[::-1, 1:3, ::2],
        lambda x: x[:, None, 2:3, 1],
        lambda x: x[1, 2, 3, ...],
        lambda x: x[1, 2, 3, ...][None],
        lambda x: x.T[1:],
        lambda x: x.transpose(1, 0, 2),
        lambda x: x.reshape(*x.shape[:2], -1, 3),
        lambda x: x[1:].reshape(-1, x.shape[2]),
        lambda x: x.reshape(12, x.shape[2]),
    ],
)
def test_views_on_the_host(view, layout):
    x = random((3, 4, 12))[..., :6] if layout == "strided" else random((3, 4, 6))
    out = np.zeros(view(x).shape, np.float32)
    if layout == "static":
        module = copy_view.compile(tile.f32[3, 4, 6], out, view=view)
        module.copy_view(x, out)
    else:
        copy_view(x, out, view=view)
    assert_close(out, view(x))


def test_a_view_must_fit():
    x, out = random((3, 4)), np.zeros((2, 4), np.float32)
    copy_view(x, out, view=lambda x: x.reshape(2, 6)[:, 1:5])
    assert_close(out, x.reshape(2, 6)[:, 1:5])
    with pytest.raises(tile.KernelAssertionError, match=r"test_memory.py.*leaves its source"):
        copy_view(x, out, view=lambda x: x[2:4])
    with pytest.raises(tile.KernelAssertionError, match="not contiguous"):
        copy_view(x.T, out, view=lambda x: x.reshape(2, -1))
    with pytest.raises(tile.KernelAssertionError, match="different shapes"):
        copy_view(x, out, view=lambda x: x)


def test_views_on_the_device():
    def double(matrix):
        for row in range(len(matrix)):
            matrix[row, :8] *= 2

    @reference
    def kernel(x):
        for batch in tile.grid(len(x)):
            double(x.at[batch, 1:].view())

    x = np.ones((2, 3, 5), np.float32)
    on_emulator(kernel)(x)
    assert (x[:, 0] == 1).all() and (x[:, 1:] == 2).all()


def test_temporaries_and_swapped_buffers():
    @reference
    def diffuse(x, steps):
        now, later = x, tile.zeros(x.shape, x.dtype)
        for _ in range(steps):
            for i in tile.grid(len(x)):
                later[i] = now[i - 1] + now[i + 1]
            now, later = later, now
        if steps % 2:
            x[:] = now

    for steps, want in (2, [1, 0, 2, 0, 1]), (3, [0, 3, 0, 3, 0]):
        x = np.int32([0, 0, 1, 0, 0])
        on_emulator(diffuse)(x, steps)
        assert x.tolist() == want
    text = diffuse.ir(x, 1)
    assert text.count("memref.dealloc") == text.count("memref.alloc") > 0


def test_a_shape_is_a_grid():
    @reference
    def kernel(x):
        for i, j in tile.grid(x.shape):
            x[i, j] = i * 10 + j

    x = np.zeros((2, 2), np.int8)
    kernel(x)
    assert x.tolist() == [[0, 1], [10, 11]]


def test_grids_of_ranges_and_of_many_axes():
    @reference
    def kernel(x):
        a, b, c, d = x.shape
        for i, j, k, part in tile.grid(
            range(a - 1, -1, -1), range(0, b, 2), c, d, block=(None, None, None, 2)
        ):
            x[i, j, k, part] += i * 100 + j * 10 + k + 1

    x, want = np.zeros((2, 3, 2, 3), np.int32), np.zeros((2, 3, 2, 3), np.int32)
    for i, j, k in np.ndindex(2, 3, 2):
        want[i, j, k] = (i * 100 + j * 10 + k + 1) * (j != 1)
    on_emulator(kernel)(x)
    assert_close(x, want)
