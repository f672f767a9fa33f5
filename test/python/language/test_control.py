"""Loops, conditions and calls do at run time what they do in Python."""

import collections
import functools

import mlir_tile as tile
import numpy as np
import pytest
from kerneltest import on_emulator, reference

FIRST, COUNT = -3, 14


def chain(n):
    if n < 0:
        kind = 1
    elif n % 2 == 0 and n != 4 or n in (7, 9):  # noqa: RUF021
        kind = n
    else:
        kind = -n if not n > 3 else 0
    return kind + (0 < n <= 5) + (n or 17) + (n and 100)


def early_returns(n):
    if n < 0:
        return -1
    half = n // 2
    if half > 3:
        if n == 9:
            return 0
        half += 100
    return half


def ranges(n):
    total = 0
    for i in range(n):
        for j in range(n, i, -2):
            total = total * 3 % 1001 + j
    for step in (n + 20, n - 20):
        for i in range(-50 * step // abs(step), n, step):
            total = total * 2 + i
    for k, i in enumerate(reversed(range(1, n, 3)), 5):
        total += k * i
    return total


def swaps(n):
    a, b, last = 0, 1, -1
    for last in range(n):  # noqa: B007
        a, b = b, a + b
    return a + last


def breaks(n):
    total = 0
    for i in range(20):
        if i % 3 == 0:
            continue
        square = i * i
        if i > n:
            break
        total += square
    else:
        total = -1
    return total


def loop_else(n):
    for i in range(2, n):
        if n % i == 0:
            break
    else:
        return 1
    return 0


def returns_from_loops(n):
    for i in range(4):
        for j in range(i):
            if i * j == n:
                return i * 10 + j
    return -1


def collatz(n):
    steps = 0
    while n > 1:
        n = n // 2 if n % 2 == 0 else 3 * n + 1
        steps += 1
    return steps


def endless(n):
    power = 1
    while True:
        if power >= n:
            return power
        power *= 2


def unrolled_with_exits(n):
    total = 0
    for weight in (1, 10, 100):
        if n == 2:
            continue
        total += weight
        if total > n:
            break
    return total


Pair = collections.namedtuple("Pair", "low high")


def structures(n):
    pair, sums = Pair(0, 0), [0, 0]
    for i in range(n):
        pair = Pair(pair.high, pair.low + i)
        for k in tile.unroll(range(2)):
            sums[k] += i**k
    first, *rest = (*pair, *sums)
    table = {name: value * 2 for name, value in zip("abc", rest, strict=True) if name != "b"}
    return first + table["a"] + table["c"] + any(each > 20 for each in rest)


class Scale:
    def __init__(self, factor):
        self.factor = factor

    def __call__(self, n):
        return n * self.factor if n > 0 else 0


def power_of(n, exponent):
    return 1 if exponent == 0 else n * power_of(n, exponent - 1)


def calls(n):
    def shifted(value, by=1, *more, twice=False):
        return (value + by + n + sum(more)) * (2 if twice else 1)

    larger = functools.reduce(lambda a, b: a if a > b else b, map(early_returns, [n, n + 1]))
    cube = functools.partial(power_of, exponent=3)
    return shifted(1) + shifted(n, 2, 3, twice=True) + Scale(3)(n) + cube(n) + larger


def guarded_by_short_circuit(n):
    def positive():
        assert n > 0
        return n

    return (n > 0 and positive() > 3) + (positive() if n > 1 else 0)


FUNCTIONS = [chain, early_returns, ranges, swaps, breaks, loop_else, returns_from_loops, collatz]
FUNCTIONS += [endless, unrolled_with_exits, structures, calls, guarded_by_short_circuit]


@reference
def on_device(out, *, functions):
    for i in tile.grid(out.shape[1]):
        for row, function in enumerate(functions):
            out[row, i] = function(i + FIRST)


@reference
def on_host(out, *, functions):
    for i in range(out.shape[1]):
        results = [function(i + FIRST) for function in functions]
        for _ in tile.grid(1):
            for row, result in enumerate(results):
                out[row, i] = result


def check(kernel, *functions):
    out = np.zeros((len(functions), COUNT), np.int64)
    kernel(out, functions=functions)
    assert out.tolist() == [[f(n) for n in range(FIRST, FIRST + COUNT)] for f in functions]


@pytest.mark.parametrize("function", FUNCTIONS)
def test_like_python(function):
    check(on_device, function)


@pytest.mark.parametrize("kernel", [on_device, on_host], ids=["device", "host"])
def test_compiled(kernel):
    check(on_emulator(kernel), *FUNCTIONS)


def test_a_number_takes_the_type_of_what_is_added():
    @reference
    def column_sums(x, y):
        for _ in tile.grid(1):
            total = 0
            for row in range(len(x)):
                total += x[row]
            assert total.dtype == tile.f16 and total.shape == (3,)
            y[:] = total

    y = np.ones(3, np.float16)
    column_sums(np.ones((0, 3), np.float16), y)
    assert y.tolist() == [0, 0, 0]
    column_sums(np.full((5, 3), 0.5, np.float16), y)
    assert y.tolist() == [2.5] * 3


def test_a_name_can_be_reused_for_another_type():
    @reference
    def kernel(x):
        for _ in tile.grid(1):
            t = x[:2]
            for i in range(2):
                t = x[i : i + 3].astype(tile.f32)
                x[3] += t.sum()

    x = np.int32([1, 2, 3, 0])
    kernel(x)
    assert x[3] == 17


def test_while_on_constants_stays_a_constant():
    @reference
    def kernel(x, *, WIDTH):
        size = 1
        while size < WIDTH:
            size *= 2
        for _ in tile.grid(1):
            x[0] = tile.ones(size).sum()

    x = np.zeros(1, np.float32)
    kernel(x, WIDTH=100)
    assert x[0] == 128


def test_continue_ends_a_program_and_return_a_kernel():
    @reference
    def kernel(x, skip):
        if skip < 0:
            return
        for i in tile.grid(len(x)):
            if i == skip:
                continue
            x[i] += 1

    x = np.zeros(3, np.int32)
    kernel(x, -1)
    kernel(x, 1)
    assert x.tolist() == [1, 0, 1]


def test_deep_nests_translate_at_once(tmp_path):
    loops = "".join(f"{'    ' * (depth + 2)}for i{depth} in range(n):\n" for depth in range(18))
    text = f"def nest(x, n):\n    for _ in tile.grid(1):\n        t = 0\n{loops}{'    ' * 20}t += x[:2]\n        x[:2] = t\n"
    path = tmp_path / "nest.py"
    path.write_text(text)
    namespace = {"tile": tile}
    exec(compile(text, path, "exec"), namespace)
    x = np.float32([1, 2])
    reference(namespace["nest"])(x, 1)
    assert x.tolist() == [1, 2]


def test_print(capfd):
    @reference
    def kernel(x, n):
        print("{host}", x.shape, f"n = {n}, 100%", sep="|")
        for _ in tile.grid(1):
            print(x[:2], 'é"\\')

    kernel(np.uint8([200, 1]), 7)
    assert capfd.readouterr().out == '{host}|(2,)|n = 7, 100%\n[200, 1] é"\\\n'
