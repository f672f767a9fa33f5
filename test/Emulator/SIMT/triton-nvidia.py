# RUN: rm -rf %t && mkdir %t && cd %t
# RUN: env PYTHONPATH=%project/test/Inputs:%project/tools/tile-bench TRITON_CACHE_DIR=%t/cache \
# RUN:   %python %s %build/test/bin/simt-launch

# The models of NVIDIA's matrix units, copies and mbarriers run code that another compiler wrote
# for the hardware to the right answer, and find each wait or fence that is taken out of it.

import itertools
import re
import sys

import numpy as np
import triton
import triton.language as tl
from tile_bench.peers import triton_products as products
from tiletest import to_bf16
from triton.backends.nvidia.compiler import CUDABackend
from triton.experimental import gluon
from triton.experimental.gluon import language as gl
from triton.experimental.gluon.language.nvidia import hopper
from triton.experimental.gluon.language.nvidia.hopper import mbarrier, tma
from tritonlaunch import Described, Launch

rng = np.random.default_rng(0)
# Only the LLVM IR matters here.
CUDABackend.make_cubin = lambda *arguments: b""


def run(chip, kernel, grid, arguments, constants, uses, **options):
    launch = Launch(sys.argv[1], chip, kernel, grid, arguments, constants, **options)
    for pattern in uses:
        assert re.search(pattern, launch.ir), f"the kernel for {chip} no longer uses {pattern}"
    # To steer specialised warps, all threads store the same byte, which the emulator calls a race.
    steering = r"store (i8 \d+, ptr addrspace\(3\) .*), align"
    launch.ir = re.sub(steering, r"store atomic \1 unordered, align", launch.ir)
    return launch.run()


def plant(launch, pattern, replacement, finding):
    found = launch.find_fault(re.sub(pattern, replacement, launch.ir))
    assert finding in found, (pattern, found)


def remove(launch, call, finding):
    plant(launch, rf".*call void .*{call}.*\n", "", finding)


def make_factors(m, n, k, dtype):
    """Small integers, so that every sum is exact."""
    a, b = rng.integers(-4, 5, (m, k)), rng.integers(-4, 5, (k, n))
    convert = to_bf16 if dtype == "bf16" else lambda x: x.astype(dtype)
    return convert(a), convert(b), a @ b


def check_matmul(chip, dtype, tile, uses, described=False):
    m, n, k = sizes = 72, 80, 176
    a, b, exact = make_factors(m, n, k, dtype)
    c = np.zeros((m, n), np.float16 if described else np.float32)
    tm, tn, tk = tile
    arrays = [a, b, c]
    if described:
        arrays = [Described(a, [tm, tk]), Described(b, [tk, tn]), Described(c, [tm, tn])]
    launch = run(
        chip,
        products.matmul_described if described else products.matmul,
        [triton.cdiv(m, tm) * triton.cdiv(n, tn)],
        [*arrays, *map(np.int32, sizes)],
        {"TM": tm, "TN": tn, "TK": tk},
        uses,
    )
    np.testing.assert_array_equal(c, exact)
    return launch


launch = check_matmul("sm_80", "float16", (32, 32, 32), ["m16n8k16", "x4.trans", "cp.async.cg"])
remove(launch, r"cp.async.wait.group\(i32 [1-9]", "memory in flight: load")
plant(launch, r"wait.group\(i32 2", "wait.group(i32 3", "memory in flight: load")
remove(launch, r"cp.async.wait.group\(i32 0", "memory in flight")
remove(launch, "barrier.cta", "a barrier is missing")
check_matmul("sm_80", "bf16", (32, 32, 16), ["m16n8k16.*bf16"])
check_matmul("sm_80", "float32", (32, 32, 16), ["m16n8k8.*tf32"])

# The sizes of a tile choose the swizzles. A has K fastest, and B has N fastest.
launch = check_matmul("sm_90", "float16", (64, 64, 32), ["m64n64k16.*1, 1, 0, 1"])
remove(launch, "wgmma.fence", "missing wgmma.fence")
remove(launch, "wgmma.commit_group", "in flight")
plant(launch, "wait_group.sync.aligned 1", "wait_group.sync.aligned 2", "memory in flight")
plant(launch, "wait_group.sync.aligned 0", "wait_group.sync.aligned 1", "register in flight")
check_matmul("sm_90", "bf16", (64, 16, 16), ["m64n16k16.f32.bf16"])
check_matmul("sm_90", "float32", (64, 32, 16), ["m64n32k8.f32.tf32"])

launch = check_matmul("sm_90", "float16", (64, 128, 64), ["tensor.2d", "stmatrix"], described=True)
remove(launch, "mbarrier.try_wait", "memory in flight")
plant(launch, r"(try_wait.parity\S* complete, \[\$0\]), \$1", r"\1, 1", "deadlock")
plant(launch, r"(expect_tx.*\[\$1\], )(\d+)", r"\g<1>1\2", "deadlock")
plant(launch, r"(expect_tx.*\[\$1\], )\d+", r"\g<1>16", "too many bytes")
remove(launch, "fence.proxy.async", "missing proxy fence")
remove(launch, "bulk.wait.group", "the block ends with no wait for this tensor store")
check_matmul("sm_90", "float16", (64, 32, 16), ["tensor.2d"], described=True)


@triton.jit
def transposed_product(a, b, c, M: tl.constexpr, N: tl.constexpr, K: tl.constexpr):
    m, n, k = tl.arange(0, M), tl.arange(0, N), tl.arange(0, K)
    x = tl.load(a + k[:, None] * M + m[None, :])
    y = tl.load(b + n[:, None] * K + k[None, :])
    tl.store(c + m[:, None] * N + n[None, :], tl.dot(x.T, y.T))


for chip, dtype, uses in (
    ("sm_80", "int8", "m16n8k32.*s8.s8"),
    ("sm_90", "int8", "m64n32k32.s32.s8.s8"),
    ("sm_90", "float16", "m64n32k16.*1, 1, 1, 0"),
):
    a, b, exact = make_factors(64, 32, 64, dtype)
    c = np.zeros((64, 32), np.int32 if dtype == "int8" else np.float32)
    sizes = {"M": 64, "N": 32, "K": 64}
    launch = run(chip, transposed_product, [1], [a.T.copy(), b.T.copy(), c], sizes, [uses])
    np.testing.assert_array_equal(c, exact)
remove(launch, "fence.proxy.async", "missing proxy fence: wgmma")


@gluon.jit
def stage_factor(x, ROWS: gl.constexpr, COLUMNS: gl.constexpr, shared: gl.constexpr):
    layout: gl.constexpr = gl.BlockedLayout([1, 8], [4, 8], [4, 1], [1, 0])
    rows = gl.arange(0, ROWS, gl.SliceLayout(1, layout))[:, None]
    tile = gl.load(x + rows * COLUMNS + gl.arange(0, COLUMNS, gl.SliceLayout(0, layout))[None, :])
    return gl.allocate_shared_memory(gl.float16, [ROWS, COLUMNS], shared, tile)


@gluon.jit
def staged_product(a, b, c, SWIZZLE: gl.constexpr, TRANSPOSED: gl.constexpr):
    shared: gl.constexpr = gl.NVMMASharedLayout(SWIZZLE, 16, rank=2, transposed=TRANSPOSED)
    layout: gl.constexpr = gl.NVMMADistributedLayout([3, 0], [4, 1], [16, 128, 16])
    x, y = stage_factor(a, 64, 64, shared), stage_factor(b, 64, 128, shared)
    hopper.fence_async_shared()
    sums = hopper.warpgroup_mma(x, y, gl.zeros((64, 128), gl.float32, layout))
    rows = gl.arange(0, 64, gl.SliceLayout(1, layout))[:, None]
    gl.store(c + rows * 128 + gl.arange(0, 128, gl.SliceLayout(0, layout))[None, :], sums)


# Each factor in each swizzle and order. Triton cannot describe one that has no swizzle.
for swizzle, transposed in itertools.product((32, 64, 128), (False, True)):
    a, b, exact = make_factors(64, 128, 64, "float16")
    c = np.zeros((64, 128), np.float32)
    constants = {"SWIZZLE": swizzle, "TRANSPOSED": transposed}
    uses = f"m64n128k16.*1, 1, {transposed:d}, {not transposed:d}"
    run("sm_90", staged_product, [1], [a, b, c], constants, [uses])
    np.testing.assert_array_equal(c, exact, str(constants))


def check_attention(chip, uses, described=False):
    heads, length, features, scale = 2, 100, 64, np.float32(0.125)
    q, k, v, o = arrays = list(rng.standard_normal((4, heads, length, features)).astype(np.float16))
    arguments = [*arrays, np.int32(length), scale]
    if described:
        blocks = [[1, rows, features] for rows in (64, 32, 32, 64)]
        arguments = [*map(Described, arrays, blocks), scale]
    kernel = products.attention_described if described else products.attention
    run(chip, kernel, [2, heads], arguments, {"FEATURES": features, "TQ": 64, "TK": 32}, uses)
    weights = np.tril(np.exp(q.astype(float) @ k.astype(float).transpose(0, 2, 1) * scale))
    np.testing.assert_allclose(o, weights / weights.sum(2, keepdims=True) @ v, atol=3e-3)


check_attention("sm_80", ["mma.sync"])
check_attention("sm_90", [r"wgmma.mma_async\S* \{[^}]*\}, \{"])
check_attention("sm_90", ["tensor.3d"], described=True)


# Triton cannot specialise the warps of the kernels above for sm_90, but it can those of Gluon.
@gluon.jit
def produce(a, b, a_stages, b_stages, full, empty, steps):
    for step in range(steps):
        stage = step % 2
        mbarrier.wait(empty.index(stage), (step // 2 & 1) ^ 1)
        mbarrier.expect(full.index(stage), a.block_type.nbytes + b.block_type.nbytes)
        tma.async_copy_global_to_shared(a, [0, step * 32], full.index(stage), a_stages.index(stage))
        tma.async_copy_global_to_shared(b, [step * 32, 0], full.index(stage), b_stages.index(stage))


@gluon.jit
def consume(c, a_stages, b_stages, full, empty, steps):
    layout: gl.constexpr = gl.NVMMADistributedLayout([3, 0], [4, 1], [16, 32, 16])
    sums = gl.zeros((64, 32), gl.float32, layout)
    for step in range(steps):
        stage = step % 2
        mbarrier.wait(full.index(stage), step // 2 & 1)
        sums = hopper.warpgroup_mma(a_stages.index(stage), b_stages.index(stage), sums)
        gl.thread_barrier()
        mbarrier.arrive(empty.index(stage))
    rows = gl.arange(0, 64, gl.SliceLayout(1, layout))[:, None]
    gl.store(c + rows * 32 + gl.arange(0, 32, gl.SliceLayout(0, layout))[None, :], sums)


@gluon.jit
def specialised_matmul(a, b, c, steps):
    a_stages = gl.allocate_shared_memory(gl.float16, [2, 64, 32], a.layout)
    b_stages = gl.allocate_shared_memory(gl.float16, [2, 32, 32], b.layout)
    full = gl.allocate_shared_memory(gl.int64, [2, 1], mbarrier.MBarrierLayout())
    empty = gl.allocate_shared_memory(gl.int64, [2, 1], mbarrier.MBarrierLayout())
    for stage in gl.static_range(2):
        mbarrier.init(full.index(stage), 1)
        mbarrier.init(empty.index(stage), 1)
    consumer = (c, a_stages, b_stages, full, empty, steps)
    producer = (a, b, a_stages, b_stages, full, empty, steps)
    gl.warp_specialize([(consume, consumer), (produce, producer)], [1], [24])


a, b, exact = make_factors(64, 32, 160, "float16")
c = np.zeros((64, 32), np.float32)
layout = gl.NVMMASharedLayout(64, 16, rank=2)
arguments = [Described(a, [64, 32], layout), Described(b, [32, 32], layout), c, np.int32(5)]
launch = run("sm_90", specialised_matmul, [1], arguments, {}, ["setmaxnreg", "sync.aligned.count"])
np.testing.assert_array_equal(c, exact)
remove(launch, "mbarrier.arrive.shared", "deadlock")
remove(launch, "sync.aligned.count", "data race: tensor load")
