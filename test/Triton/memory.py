# RUN: rm -rf %t && %triton %s %t
# RUN: %newest_triton %s %t
"""Pointers, masks and bounds."""

import numpy as np
import triton
import triton.language as tl
from imported import RELEASE, point_to, run, specialize
from tiletest import At, Program, targets_with
from triton.tools.tensor_descriptor import TensorDescriptor

rng = np.random.default_rng(0)
ONE = ["sm_90"]


def count(n, dtype="f4"):
    return np.arange(1, n + 1).astype(dtype)


@triton.jit
def shift(x, y, n, by, BLOCK: tl.constexpr):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(y + i, tl.load(x + (i + by), mask=i < n, other=-1.0))


# A mask gives `other`, and so does what lies outside the buffer, at either end.
x = count(100)
for result in run(shift, (2,), x, np.zeros(128, "f4"), 90, 5, 64, gathers=0, targets=ONE):
    result.expect(1, np.r_[x[5:95], np.full(38, -1)])
for result in run(shift, (2,), x, np.zeros(120, "f4"), 110, -3, 64, blocks=False):
    result.expect(1, np.r_[np.full(3, -1), x, np.full(17, -1)])

ttir, _ = specialize(shift, x, x, 32, 5, 64)
program = Program(ttir)
program.expect_error("argument 2 must be a multiple of 16", x, x, 33, 5, 1, 1, 1, targets=ONE)
for target in ("reference", "vulkan"):
    arguments = At(x, 1), x, 32, 5, 1, 1, 1
    program.expect_error("argument 0 must be aligned to 16", *arguments, targets=[target])
program.expect_error("grid_y must be less than", x, x, 32, 5, 1, 2**31, 1, targets=["reference"])

# Without checks, the emulator sees the kernel leave its buffer.
unchecked = {"options": "triton-check-bounds=false"}
program.run(x, count(64), 32, 5, 1, 1, 1, target="sm_90", **unchecked).expect(
    1, np.r_[x[5:37], np.full(32, -1)]
)
for by in (90, -3):
    program.expect_error("out-of-bounds", x, count(64), 32, by, 1, 1, 1, targets=ONE, **unchecked)


@triton.jit
def wrap(x, y, big, factor):
    i = tl.arange(0, 16)
    # In i32 these overflow to small offsets, and to true masks.
    tl.store(y + i, tl.load(x + ((i + factor) * 65536 * 65536 + i * 2 + factor * big)))
    tl.store(y + 16 + i, 7.0, mask=big + i * 1 + (big - 9) < 0)


for result in run(wrap, (1,), x, np.zeros(32, "f4"), 2**30, 4, blocks=False, targets=ONE):
    result.expect(1, np.r_[x[:32:2], np.zeros(9), np.full(7, 7)])


@triton.jit
def walk(x, y, rows, stride, flip):
    columns = tl.arange(0, 16)
    source, target = x + columns, y + columns
    for _ in range(tl.program_id(0), rows, tl.num_programs(0)):
        tl.store(target + tl.program_id(0) * 16, tl.load(source + tl.program_id(0) * stride))
        source += tl.num_programs(0) * stride
        target += tl.num_programs(0) * 16
    # The two buffers swap roles on each trip.
    read, write = x + 96 + columns, y + 80 + columns
    trips = flip
    while trips > 0 and tl.program_id(0) == 0:
        tl.store(write, tl.load(read) + 1)
        read, write = write, read
        trips -= 1


x = count(128)
for result in run(walk, (1,), x, np.zeros(96, "f4"), 5, 18, 3):
    result.expect(1, np.r_[x[:90].reshape(5, 18)[:, :16].ravel(), x[96:112] + 3])


@triton.jit
def choose(a, b, y, first):
    i = tl.arange(0, 16)
    tl.store(y + i, tl.load(tl.where(i % 3 == 0, a + i, b + 2 * i), mask=i < 14, other=i * 0.5))
    base = a + 1 if first else b
    tl.store(y + 16 + i, tl.load(base + i))


a, b, i = count(17), -count(32), np.arange(16)
for result in run(choose, (1,), a, b, np.zeros(32, "f4"), True):
    mixed = np.where(i < 14, np.where(i % 3 == 0, a[i], b[2 * i]), i * 0.5)
    result.expect(2, np.r_[mixed, a[1:]])


@triton.jit
def cast(octets, words, flags, peak, y):
    i = tl.arange(0, 8)
    wide = (octets + 4).to(tl.pointer_type(tl.int32)) + i
    narrow = (words + 1).to(tl.pointer_type(tl.int16)) + 1 + i
    tl.store(y + i, tl.load(wide))
    tl.store(y + 8 + i, tl.load(narrow))
    tl.store(wide, i * 0x01020304)
    tl.store(narrow, i - 3, mask=i != 4)
    tl.store(flags + i, ~tl.load(flags + i))
    tl.atomic_max(peak + i // 4, (i - 5.5) * (1 - 2 * (i // 6)))


octets, words = rng.integers(0, 256, 40, "u1"), rng.integers(-(2**31), 2**31, 6, "i4")
flags, peak = i[:8] % 3 == 0, np.array([-9, -1], "f4")
for result in run(cast, (1,), octets, words, flags, peak, np.zeros(16, "i4")):
    result.expect(4, np.r_[octets[4:36].view("i4"), words.view("i2")[3:11]])
    result.expect(0, np.r_[octets[:4], (i[:8] * 0x01020304).astype("i4").view("u1"), octets[36:]])
    halves = words.view("i2").copy()
    halves[3:11] = np.where(i[:8] == 4, halves[3:11], i[:8] - 3)
    result.expect(1, halves.view("i4"))
    result.expect(2, ~flags)
    result.expect(3, [-2.5, -0.5])


@triton.jit
def early(x, y, rows):
    row = tl.program_id(0)
    if row >= rows:
        return
    if tl.load(x + row * 16) < 0:
        tl.store(y + row * 16, -1.0)
        return
    tl.store(y + row * 16 + tl.arange(0, 16), tl.load(x + row * 16 + tl.arange(0, 16)))


x = count(48)
x[16] = -5
for result in run(early, (5,), x, np.zeros(48, "f4"), 3, gathers=0):
    result.expect(1, np.r_[x[:16], -1, np.zeros(15), x[32:]])


@triton.jit
def locked(lock, total, tickets, bits):
    while tl.atomic_cas(lock, 0, 1) == 1:
        pass
    i = tl.arange(0, 16)
    tl.store(total + i, tl.load(total + i) + i)
    tl.debug_barrier()
    tl.atomic_xchg(lock, 0)
    tl.atomic_add(tickets + i % 2, 0.5, mask=i < 5, sem="relaxed")
    tl.atomic_or(bits, 1 << tl.program_id(0))
    tl.atomic_min(bits + 1, tl.load(bits + 2, volatile=True) - tl.program_id(0))


state = np.zeros(1, "i4"), np.zeros(16, "i4"), np.zeros(2, "f4"), np.array([0, 9, 5], "i4")
# Only an engine that runs programs in turn is sure to let the holder of the lock finish.
for result in run(locked, (3,), *state, targets=["sm_90", "gfx942"]):
    result.expect(1, 3 * i)
    result.expect(2, [4.5, 3])
    result.expect(3, [7, 3, 5])


@triton.jit
def descriptors(x, out, sums, rows):
    source = tl.make_tensor_descriptor(x, [rows, 20], [24, 1], [8, 16], padding_option="nan")
    row = tl.program_id(0) * 8
    block = source.load([row - 2, 8])
    out.store([row, 0], tl.where(block != block, -1, block))
    total = tl.make_tensor_descriptor(sums, [2, 16], [16, 1], [8, 16])
    total.atomic_add([0, 0], tl.full((8, 16), 1, tl.float32))


x = count(11 * 24).reshape(11, 24)
out = TensorDescriptor.__new__(TensorDescriptor)
vars(out).update(
    base=point_to(np.zeros(14 * 16, "f4")), shape=[14, 16], strides=[16, 1], block_shape=[8, 16]
)
for result in run(descriptors, (2,), x, out, np.zeros(48, "f4"), 11, gathers=0):
    result.expect(1, np.pad(x[:, 8:20], ((2, 1), (0, 4)), constant_values=-1).ravel())
    result.expect(6, np.r_[np.full(32, 2), np.zeros(16)])


@triton.jit
def descriptor_rows(x, y, picks):
    rows = tl.load(picks + tl.arange(0, 8))
    block = tl.make_tensor_descriptor(x, [11, 20], [24, 1], [1, 8]).gather(rows, 16)
    tl.make_tensor_descriptor(y, [8, 8], [8, 1], [1, 8]).scatter(block, 7 - tl.arange(0, 8), 0)


picks = np.array([3, -1, 10, 11, 0, 0, 7, 2], "i4")
for result in run(descriptor_rows, (1,), x, np.ones(64, "f4"), picks, targets=ONE):
    result.expect(1, np.pad(x[:, 16:20], ((0, 1), (0, 4)))[picks[::-1]].ravel())


@triton.jit
def block_pointers(x, y, rows, columns):
    source = tl.make_block_ptr(x, (columns, rows), (1, 24), (0, 0), (8, 16), (0, 1))
    target = tl.make_block_ptr(y, (columns, rows), (rows, 1), (0, 0), (8, 16), (1, 0))
    for _ in range(0, columns, 8):
        tl.store(target, tl.load(source, boundary_check=(0, 1)) + 1, boundary_check=(0, 1))
        source, target = tl.advance(source, (8, 0)), tl.advance(target, (8, 0))


@triton.jit
def ordered(x, y):
    i = tl.arange(0, 16)
    tl.atomic_store(y + i, tl.atomic_load(x + i), mask=i < 9)
    tl.extra.cuda.gdc_wait()


if RELEASE < (3, 9):
    # Triton's passes rewrite block pointers, so only the front end's own output has them.
    for optimize in (False, True):
        arguments = x, np.zeros(220, "f4"), 11, 20
        for result in run(
            block_pointers, (1,), *arguments, gathers=0, optimize=optimize, targets=ONE
        ):
            result.expect(1, x[:, :20].T.ravel() + 1)
else:
    for result in run(ordered, (1,), count(16, "i4"), np.zeros(16, "i4"), blocks=False):
        result.expect(1, np.r_[count(9), np.zeros(7)])


@triton.jit
def grouped_matmul(a, b, c, m, n, k, a_rows, b_rows, TILE: tl.constexpr, GROUP: tl.constexpr):
    """Programs in groups, rows that wrap round, and pointers that the loop carries."""
    across = tl.cdiv(n, TILE)
    first = tl.program_id(0) // (GROUP * across) * GROUP
    height = min(tl.cdiv(m, TILE) - first, GROUP)
    place = tl.program_id(0) % (GROUP * across)
    rows = (first + place % height) * TILE + tl.arange(0, TILE)
    columns = place // height * TILE + tl.arange(0, TILE)
    depth = tl.arange(0, TILE)
    lhs = a + (rows % m)[:, None] * a_rows + depth[None, :]
    rhs = b + depth[:, None] * b_rows + (columns % n)[None, :]
    total = tl.zeros((TILE, TILE), tl.float32)
    for step in range(tl.cdiv(k, TILE)):
        left = tl.load(lhs, mask=depth[None, :] < k - step * TILE, other=0.0)
        right = tl.load(rhs, mask=depth[:, None] < k - step * TILE, other=0.0)
        total = tl.dot(left, right, total)
        lhs += TILE
        rhs += TILE * b_rows
    at = c + rows[:, None] * n + columns[None, :]
    tl.store(at, total, mask=(rows[:, None] < m) & (columns[None, :] < n))


for m, n, targets in ((48, 32, ONE), (41, 30, targets_with(speed=True))):
    a, b = (rng.integers(-4, 5, shape).astype("f2") for shape in ((m, 40), (40, n)))
    arguments = a, b, np.zeros(m * n, "f4"), m, n, 40, 40, n, 16, 2
    for result in run(grouped_matmul, (6,), *arguments, gathers=0, targets=targets):
        result.expect(2, (a.astype("f4") @ b).ravel())


@triton.jit(do_not_specialize=["on"])
def switched_matmul(a, b, c, on, k, OTHER: tl.constexpr, BY_PROGRAM: tl.constexpr):
    i = tl.arange(0, 64)
    total = tl.zeros((64, 64), tl.float32)
    for step in range(0, k, 64):
        is_on = on > (tl.program_id(0) if BY_PROGRAM else 0)
        left = tl.load(a + i[:, None] * k + (step + i)[None, :], mask=is_on, other=OTHER)
        total = tl.dot(left, tl.load(b + (step + i)[:, None] * 64 + i[None, :]), total)
    tl.store(c + i[:, None] * 64 + i[None, :], total)


# A scalar mask and its `other` also hold for factors that are copied ahead, by TMA or otherwise.
a, b = rng.integers(-4, 5, (2, 128, 64)).astype("f2")
for other, by_program in ((0.0, False), (1.0, True)):
    arguments = a, b, np.ones(64 * 64, "f4"), 0, 128, other, by_program
    for result in run(switched_matmul, (1,), *arguments, gathers=0, targets=ONE):
        result.expect(2, (np.full((64, 128), other) @ b).ravel())
