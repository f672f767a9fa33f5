# RUN: rm -rf %t && %triton %s %t
# RUN: %newest_triton %s %t
"""The launch with blocks gives what the one with gathers does, on kernels and sizes by chance."""

import numpy as np
import triton
import triton.language as tl
from imported import convert, force_launch, is_new, specialize
from targets import FULL
from tiletest import Program, RunError

KERNELS, RUNS = (200, 12) if FULL else (16, 5)
rng = np.random.default_rng(0)


@triton.jit
def vary(i, a, b, HOW: tl.constexpr):
    if HOW == 0:
        return i
    elif HOW == 1:
        return i + a
    elif HOW == 2:
        return i - a
    elif HOW == 3:
        return i % b
    elif HOW == 4:
        return i % 8 + i // 8 * b
    else:
        return i.to(tl.int64) * 2


@triton.jit
def limit(i, a, b, HOW: tl.constexpr):
    if HOW == 0:
        return tl.full(i.shape, True, tl.int1)
    elif HOW == 1:
        return i < b
    elif HOW == 2:
        return (i >= a) & (i < b)
    elif HOW == 3:
        return (i + a <= b) & (tl.program_id(0) < a)
    elif HOW == 4:
        return i < tl.minimum(b, tl.program_id(1) * a + 3)
    else:
        return (i - a).to(tl.uint32) < b


@triton.jit(do_not_specialize=["a", "rows", "columns", "stride", "trips"])
def copy(x, y, a, rows, columns, stride, trips, HOW: tl.constexpr):
    first = tl.program_id(0)
    if HOW[0] == 1:
        first = tl.num_programs(0) - 1 - first
    elif HOW[0] == 2:
        if first * 2 >= rows:
            return
    elif HOW[0] == 3:
        first = first // 2 + first % 2 * 2
    r = first * 2 + tl.arange(0, 2)
    source = x + vary(r, a, rows, HOW[1])[:, None] * stride
    total = tl.zeros((2, 4), tl.float32)
    for step in range(tl.program_id(1), trips, tl.num_programs(1) if HOW[2] % 2 else 1):
        c = step * 4 + tl.arange(0, 4)
        mask = limit(r, a, rows, HOW[3])[:, None] & limit(c, a, columns, HOW[4])[None, :]
        if HOW[2] < 3:
            total += tl.load(source + vary(c, a, columns, HOW[5])[None, :], mask, other=0.5)
        else:
            total += tl.load(source + tl.arange(0, 4)[None, :], mask)
            source += 4
    c = tl.program_id(1) * 4 + tl.arange(0, 4)
    mask = limit(r, a, rows, HOW[6])[:, None] & (c < columns)[None, :]
    tl.store(y + r[:, None] * 12 + c[None, :], total, mask)


def choose(*common):
    """Mostly one of `common`, and at times a number that may wrap or leave the buffer."""
    return int(rng.choice(common if rng.random() < 0.9 else [-1, 0, 2**30, 2**31 - 1, -(2**31)]))


runs = with_blocks = 0
for _ in range(KERNELS):
    how = tuple(map(tl.constexpr, (rng.integers(0, 6, 7) * (rng.random(7) < 0.7)).tolist()))
    x, y = np.zeros(1, "f4"), np.zeros(120, "f4")
    ttir, _ = specialize(copy, x, y, 2, 2, 2, 2, 2, how)
    converted = convert(ttir)
    if not is_new(converted):
        continue
    only_blocks = Program(force_launch(converted, blocks=True))
    gathers = Program(convert(ttir, "raise-accesses=false"))
    for _ in range(RUNS):
        x = rng.integers(1, 1000, rng.choice([40, 96, 400])).astype("f4")
        numbers = choose(0, 1, 3), choose(3, 8), choose(5, 8, 12), choose(12, 13)
        arguments = x, y, *numbers, *rng.integers(1, [4, 5, 3]).tolist(), 1
        runs += 1
        try:
            result = only_blocks.run(*arguments)
        except RunError as error:
            assert "the other launch ran" in str(error), error
            continue
        with_blocks += 1
        result.expect(1, gathers.run(*arguments)[1], what=f"for {how}, {arguments[2:]}")
print(f"{with_blocks} of {runs} runs took the launch with blocks")
assert with_blocks >= runs // 4
