"""Tiles compute what NumPy arrays compute, in the same types."""

import itertools
import math
import operator

import mlir_tile as tile
import numpy as np
import pytest
from kerneltest import assert_close, check_like_numpy, random, reference

TYPES = [
    "bool",
    "int8",
    "uint8",
    "int32",
    "uint32",
    "int64",
    "uint64",
    "float16",
    "float32",
    "float64",
]
ARITHMETIC = [
    operator.add,
    operator.mul,
    operator.truediv,
    operator.floordiv,
    operator.mod,
    np.maximum,
]
COMPARISONS = [operator.lt, operator.le, operator.gt, operator.ge, operator.eq, operator.ne]


def samples(dtype):
    values = {"b": [1, 1], "u": [1, 2, 7, 100, 255], "i": [-127, -7, -2, 1, 3, 100]}
    return np.array(values.get(np.dtype(dtype).kind, [-7.5, -2, 0.1, 1, 100]), dtype)


@pytest.mark.parametrize("left", TYPES)
def test_promotion_and_broadcasting(left):
    for right, op in itertools.product(TYPES, [operator.add, operator.floordiv, operator.lt]):
        check_like_numpy(op, samples(left)[:, None], samples(right))


@pytest.mark.parametrize("dtype", TYPES)
def test_operators(dtype):
    x = samples(dtype)
    bitwise = [operator.and_, operator.or_, operator.xor] if x.dtype.kind != "f" else []
    for op in ARITHMETIC + COMPARISONS + bitwise + [operator.sub] * (dtype != "bool"):
        check_like_numpy(op, x[:, None], x)


@pytest.mark.parametrize("dtype", ["int8", "uint8", "int32", "float16", "float32"])
def test_python_numbers_are_weak(dtype):
    for function in (
        lambda x: 3 - x * 2,
        lambda x: x / 4 + 0.5,
        lambda x: x // 3 + x % 3 + x % 4,
        lambda x: x**2 + x**3,
        lambda x: x < 1000,
        lambda x: x > -1000,
        lambda x: x + np.int64(1),
        lambda x: np.where(x > 1, x, 0),
        lambda x: abs(-x) + np.sign(x) + x.clip(1, 50),
    ):
        check_like_numpy(function, samples(dtype))


@pytest.mark.parametrize("emulated", [False, True])
def test_floor_division_and_modulo(emulated):
    a = np.array([-(2**31), -11, -10, -1, 0, 1, 11, 2**31 - 1], np.int32)
    b = np.array([-5, -2, 1, 5], np.int32)

    def divide(x, y):
        return np.stack([*divmod(x, y), x // -4 + 0 * y, x % -4 + 0 * y, x % 8 + 0 * y])

    check_like_numpy(divide, a[:, None], b, emulated=emulated)


def test_float_floor_division_and_modulo_keep_special_values():
    x = np.array([-np.inf, -7.5, -1, -0.0, 0, 0.1, 1, 6, np.inf, np.nan], np.float32)
    for op in operator.floordiv, operator.mod:
        got = check_like_numpy(op, x[:, None], x)
        with np.errstate(all="ignore"):
            want = op(x[:, None], x)
        assert (np.signbit(got) == np.signbit(want))[~np.isnan(want)].all()


def test_bits():
    for dtype in "int8", "uint8", "int32", "uint64":
        check_like_numpy(lambda x: (~x >> 2) ^ (x << 3), samples(dtype))
        check_like_numpy(
            lambda x: tile.popcount(x),
            np.array([0, 5, 127], dtype),
            expected=np.array([0, 2, 7], dtype),
        )
    x = np.array([1, 2**31, 2**32 - 1], np.uint32)
    check_like_numpy(lambda x: tile.mulhi(x, x), x, expected=np.uint32([0, 2**30, 2**32 - 2]))
    check_like_numpy(
        lambda x: tile.clz(x) * 100 + tile.ctz(x), x, expected=np.uint32([3100, 31, 0])
    )
    check_like_numpy(lambda x: x.view(np.uint32), random(5))
    check_like_numpy(lambda x, n: x**n, np.uint8([3, 2, 255]), np.uint8([200, 7, 2]))


@pytest.mark.parametrize("source", TYPES)
def test_astype(source):
    for target in TYPES:
        check_like_numpy(
            lambda x, target=target: x.astype(target), np.array([0, 1, 2.75, 100]).astype(source)
        )


def test_math_functions():
    x = np.array([0.1, 0.5, 0.9], np.float32)
    names = """exp exp2 expm1 log log2 log10 log1p sqrt cbrt sin cos tan asin acos atan sinh cosh tanh
        asinh acosh atanh floor ceil trunc rint sign isnan isinf isfinite"""
    for name in names.split():
        check_like_numpy(getattr(np, name), x)
        check_like_numpy(
            getattr(tile, name), x * 3, expected=np.errstate(all="ignore")(getattr(np, name))(x * 3)
        )
    for function in np.atan2, np.copysign, np.power, np.fmod, np.fmin, np.fmax, np.minimum:
        check_like_numpy(function, x, np.float32([-2, np.nan, 3]))
    check_like_numpy(lambda x: tile.erf(x) + tile.erfc(x), x, expected=np.ones(3, np.float32))
    check_like_numpy(lambda x: tile.fma(x, x, tile.rsqrt(x)), x, expected=x * x + x**-0.5)
    check_like_numpy(np.sqrt, np.int16([4, 9]))


def test_constants_are_exact():
    for value in 0.1, -0.0, 1e-40, 1e39, -math.inf, math.nan, 2**-24 + 1:
        for dtype in np.float16, np.float32, np.float64:
            got = check_like_numpy(lambda x, value=value: x * value, np.ones(1, dtype))
            with np.errstate(over="ignore"):
                assert math.isnan(value) or got.tobytes() == dtype(value).tobytes()


def test_bf16():
    def narrow(x):
        small = x.astype(tile.bf16)
        assert (small * 2.5).dtype == (small + small.astype(tile.i8)).dtype == tile.bf16
        assert (small + x.astype(np.float16)).dtype == np.float32
        return (small * 1.00390625 + tile.bf16(1.01171875)).astype(tile.f32)

    # Both constants are ties, which round to even.
    check_like_numpy(narrow, np.float32([0, 0.5]), expected=np.float32([1.015625, 1.515625]))


@pytest.mark.parametrize(
    "function",
    [
        lambda t: t[1],
        lambda t: t[-1, 2:4],
        lambda t: t[:, 1],
        lambda t: t[..., ::2],
        lambda t: t[1::2, None, -2:, 3],
        lambda t: t[2, 3, -4],
        lambda t: t[None, ..., None],
        lambda t: t.T,
        lambda t: t.mT,
        lambda t: np.transpose(t, (1, 2, 0)),
        lambda t: t.reshape(-1, 10),
        lambda t: t[:1, :1, :1].reshape(()),
        lambda t: t[:, :1].squeeze(),
        lambda t: np.concatenate([t, t[:, :2] > 0], axis=-2),
        lambda t: np.stack([row * 2 for row in t], axis=1),
        lambda t: np.array([t[0, 0, 0], t[1, 1, 1]]),
        lambda t: np.broadcast_to(t[0, :, :1], (2, 4, 3)),
        lambda t: np.outer(t[0, 0], t[1, :, 0]),
        lambda t: t * np.float32([1, 2, 3, 4, 5]) + np.ones_like(t),
    ],
)
def test_rearranging(function):
    check_like_numpy(function, random((3, 4, 5)))


def test_assignment_to_part_of_a_tile():
    def change(t):
        t[1] = 7
        t[:, 2] += t[:, 0]
        t[::2, 1:3] = t[0, :2]
        t[2][3] = -1
        t[t > 5] = 5
        return t

    check_like_numpy(change, random((3, 4)), emulated=True)


@pytest.mark.parametrize("dtype", ["bool", "int8", "uint8", "float32"])
@pytest.mark.parametrize("axis", [None, 0, -1])
def test_reductions_and_scans(dtype, axis):
    x = (random((3, 5)) * 3).astype(np.int8).astype(dtype)
    for function in np.sum, np.prod, np.max, np.min, np.any, np.all, np.mean, np.std, np.argmax:
        check_like_numpy(lambda t, f=function: f(t, axis), x)
    for function in np.var, np.argmin, np.nanmax:
        check_like_numpy(lambda t, f=function: f(t, axis=axis, keepdims=True), x)
    for function in np.cumsum, np.cumprod:
        check_like_numpy(lambda t, f=function: f(t, axis), x)


def test_more_reductions():
    x = np.float32([[2, np.nan, 9, 9], [1, 3, 3, 0]])
    for function in lambda t: t.argmax(1), lambda t: t.argmin(1), lambda t: t.max(1), np.nanmin:
        check_like_numpy(function, x, emulated=True)
    check_like_numpy(lambda t: np.maximum.accumulate(t, axis=1), x)
    check_like_numpy(lambda t: np.bitwise_xor.reduce(t), np.int32([1, 6, 12]))
    check_like_numpy(lambda t: t.sum((0, 2)), random((2, 3, 4)))
    check_like_numpy(lambda t: t.mean(), np.full((4, 8), 6e4, np.float16))


def recur(earlier, later):
    return earlier[0] * later[0], later[0] * earlier[1] + later[1]


def test_combiners():
    def right_unless_zero(left, right):
        if right == 0:
            return left
        return right

    x = np.int32([0, 4, 0, 0, 9, 0, 2, 0])
    want = np.int32([0, 4, 4, 4, 9, 9, 2, 2])
    check_like_numpy(lambda t: tile.scan(right_unless_zero, t), x, expected=want, emulated=True)
    check_like_numpy(lambda t: tile.reduce(lambda a, b: max(a, b), t), x, expected=np.int32(9))
    a, b = random(6), random(6, seed=1)
    states = itertools.accumulate(zip(a, b, strict=True), recur)
    check_like_numpy(
        lambda a, b: tile.scan(recur, (a, b))[1], a, b, expected=[h for _, h in states]
    )


@pytest.mark.parametrize(
    "shapes", [((3, 4), (4, 5)), ((4,), (4, 5)), ((3, 4), (4,)), ((4,), (4,)), ((2, 3, 4), (4, 5))]
)
def test_matmul(shapes):
    check_like_numpy(operator.matmul, random(shapes[0]), random(shapes[1]))


def test_narrow_products_are_wide():
    a, b = np.full((2, 8), 200, np.uint8), np.full((8, 2), -100, np.int8)
    check_like_numpy(operator.matmul, a, b, expected=np.full((2, 2), -160000, np.int32))
    halves = np.full((2, 2), 300, np.float16)
    check_like_numpy(operator.matmul, halves, halves, expected=np.full((2, 2), 18e4, np.float32))


def test_a_sum_with_a_product_is_one_op():
    @reference
    def kernel(x, *, TF32=False):
        for _ in tile.grid(1):
            t = x[...]
            x[...] = tile.dot(t, t, t @ t + t - t @ t.T, tf32=TF32)

    x = random((4, 4))
    want = 2 * x @ x + x - x @ x.T
    kernel(x)
    assert_close(x, want, 1e-5)
    assert "addf" not in kernel.ir(x) and "subf" not in kernel.ir(x)
    assert "tf32" not in kernel.ir(x) and kernel.ir(x, TF32=True).count("{tile.tf32}") == 1


def test_builtins_and_math_on_scalars():
    def scalars(t):
        a, b = t[0], t[1]
        rounded = [int(a), round(b), math.floor(a), math.ceil(a)]
        return np.array([*rounded, min(a, b, 0), max(t), math.exp(a), float(b), sum(t)], np.float32)

    check_like_numpy(scalars, np.float32([-1.5, 2.5]))
