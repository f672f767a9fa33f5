"""Triton kernels that test the import, and the launches for which Triton specialises them."""

from dataclasses import dataclass

import triton
import triton.language as tl
from tile_bench.peers.triton_kernels import (
    cumsum_row,
    gelu_masked,
    gelu_whole,
    histogram_block,
    layernorm_row,
    rmsnorm_row,
    softmax_row,
    transpose_tile,
)


@triton.jit
def rmsnorm_chunked(src, gain, dst, eps, WIDTH: tl.constexpr, BLOCK: tl.constexpr):
    """The usual way round power-of-two padding: two passes over the row in chunks."""
    row = tl.program_id(0) * WIDTH
    squares = tl.zeros((BLOCK,), tl.float32)
    for first in range(0, WIDTH, BLOCK):
        col = first + tl.arange(0, BLOCK)
        v = tl.load(src + row + col, mask=col < WIDTH, other=0.0).to(tl.float32)
        squares += v * v
    scale = tl.rsqrt(tl.sum(squares) / WIDTH + eps)
    for first in range(0, WIDTH, BLOCK):
        col = first + tl.arange(0, BLOCK)
        v = tl.load(src + row + col, mask=col < WIDTH).to(tl.float32)
        g = tl.load(gain + col, mask=col < WIDTH).to(tl.float32)
        tl.store(dst + row + col, v * scale * g, mask=col < WIDTH)


@triton.jit
def softmax_static(src, dst, WIDTH: tl.constexpr, BLOCK: tl.constexpr):
    softmax_row(src, dst, WIDTH, BLOCK)


@triton.jit
def matmul(lhs, rhs, out, m, n, k, TM: tl.constexpr, TN: tl.constexpr, TK: tl.constexpr):
    """Row-major out = lhs @ rhs, correct for any m, n and k."""
    r = (tl.program_id(0) * TM + tl.arange(0, TM))[:, None]
    c = (tl.program_id(1) * TN + tl.arange(0, TN))[None, :]
    total = tl.zeros((TM, TN), tl.float32)
    for step in range(tl.cdiv(k, TK)):
        d = step * TK + tl.arange(0, TK)
        a = tl.load(lhs + r * k + d[None, :], mask=(r < m) & (d[None, :] < k), other=0.0)
        b = tl.load(rhs + d[:, None] * n + c, mask=(d[:, None] < k) & (c < n), other=0.0)
        total = tl.dot(a, b, total)
    tl.store(out + r * n + c, total, mask=(r < m) & (c < n))


@triton.jit
def _attend(
    q,
    keys,
    values,
    q_pos,
    begin,
    end,
    seq,
    scale,
    peak,
    norm,
    total,
    DIM: tl.constexpr,
    TK: tl.constexpr,
    DIAGONAL: tl.constexpr,
):
    """Fold keys [begin, end) into a running softmax; only diagonal tiles are masked."""
    for first in range(begin, end, TK):
        k_pos = tl.multiple_of(first, TK) + tl.arange(0, TK)
        at = k_pos[:, None] * DIM + tl.arange(0, DIM)[None, :]
        if DIAGONAL:
            k = tl.load(keys + at, mask=k_pos[:, None] < seq, other=0.0)
            v = tl.load(values + at, mask=k_pos[:, None] < seq, other=0.0)
        else:
            k = tl.load(keys + at)
            v = tl.load(values + at)
        score = tl.dot(q, tl.trans(k)) * scale
        if DIAGONAL:
            score = tl.where(k_pos[None, :] <= q_pos[:, None], score, float("-inf"))
        new_peak = tl.maximum(peak, tl.max(score, 1))
        weight = tl.exp2(score - new_peak[:, None])
        decay = tl.exp2(peak - new_peak)
        norm = norm * decay + tl.sum(weight, 1)
        total = tl.dot(weight.to(v.dtype), v, total * decay[:, None])
        peak = new_peak
    return peak, norm, total


@triton.jit
def attention(
    queries, keys, values, out, seq, scale, DIM: tl.constexpr, TQ: tl.constexpr, TK: tl.constexpr
):
    """Causal attention over [head, seq, DIM]; the grid is (query tile, head)."""
    head = tl.program_id(1) * seq * DIM
    first = tl.program_id(0) * TQ
    q_pos = first + tl.arange(0, TQ)
    at = head + q_pos[:, None] * DIM + tl.arange(0, DIM)[None, :]
    q = tl.load(queries + at, mask=q_pos[:, None] < seq, other=0.0)
    scale *= 1.4426950408889634  # log2(e)
    peak = tl.full((TQ,), float("-inf"), tl.float32)
    norm = tl.zeros((TQ,), tl.float32)
    total = tl.zeros((TQ, DIM), tl.float32)
    peak, norm, total = _attend(
        q,
        keys + head,
        values + head,
        q_pos,
        0,
        first,
        seq,
        scale,
        peak,
        norm,
        total,
        DIM,
        TK,
        False,
    )
    peak, norm, total = _attend(
        q,
        keys + head,
        values + head,
        q_pos,
        first,
        first + TQ,
        seq,
        scale,
        peak,
        norm,
        total,
        DIM,
        TK,
        True,
    )
    tl.store(out + at, total / norm[:, None], mask=q_pos[:, None] < seq)


@triton.jit
def histogram_private(samples, counts, n, BLOCK: tl.constexpr, BINS: tl.constexpr):
    """Count within the program first, then one global atomic per bin."""
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    local = tl.histogram(tl.load(samples + i, mask=i < n), BINS, mask=i < n)
    tl.atomic_add(counts + tl.arange(0, BINS), local, sem="relaxed")


@triton.jit
def lu_update(matrix, n, pivot, B: tl.constexpr):
    """A[i, j] -= L[i, pivot] @ U[pivot, j] on BxB blocks, in full f32 (no TF32)."""
    lane = tl.arange(0, B)
    r = (pivot + (tl.program_id(0) + 1) * B + lane)[:, None]
    c = (pivot + (tl.program_id(1) + 1) * B + lane)[None, :]
    lower = tl.load(matrix + r * n + (pivot + lane)[None, :])
    upper = tl.load(matrix + (pivot + lane)[:, None] * n + c)
    at = matrix + r * n + c
    tl.store(at, tl.load(at) - tl.dot(lower, upper, input_precision="ieee"))


@dataclass(frozen=True)
class Buffer:
    """Stands in for a device tensor that is 16-byte aligned and smaller than 2 GiB."""

    dtype: tl.dtype

    def data_ptr(self):
        return 256


BF16, F16, F32, I32 = map(Buffer, (tl.bfloat16, tl.float16, tl.float32, tl.int32))
EPS = 1e-6

# name: (kernel, arguments, launch options). "div16" and "any" describe run-time sizes.
CASES = {
    "gelu_nomask": (gelu_whole, (BF16, 1024), dict(num_warps=4)),
    "gelu_div16": (gelu_masked, (BF16, 1_000_000, 1024), dict(num_warps=4)),
    "gelu_any": (gelu_masked, (BF16, 1_000_003, 1024), dict(num_warps=4)),
    **{
        f"rms_{name}_{width}": (
            rmsnorm_row,
            (t, t, t, EPS, width, triton.next_power_of_2(width)),
            dict(num_warps=8),
        )
        for name, t in (("f16", F16), ("f32", F32))
        for width in (1009, 1024, 4096, 4099)
    },
    "rms_f16_4099_chunked": (rmsnorm_chunked, (F16, F16, F16, EPS, 4099, 1024), dict(num_warps=8)),
    "layernorm_f16_4096": (layernorm_row, (F16, F16, F16, F16, EPS, 4096), dict(num_warps=8)),
    "softmax_1000": (softmax_static, (F32, F32, 1000, 1024), dict(num_warps=4)),
    "softmax_any": (softmax_row, (F32, F32, 1000, 1024), dict(num_warps=4)),
    "softmax_div16": (softmax_row, (F32, F32, 1008, 1024), dict(num_warps=4)),
    "transpose_div16": (transpose_tile, (F32, F32, 4096, 4096, 64), dict(num_warps=4)),
    "transpose_any": (transpose_tile, (F32, F32, 1000, 1000, 64), dict(num_warps=4)),
    "matmul_div16": (
        matmul,
        (F16, F16, F16, 4096, 4096, 4096, 128, 128, 64),
        dict(num_warps=8, num_stages=3),
    ),
    "matmul_any": (
        matmul,
        (F16, F16, F16, 1000, 1000, 1000, 128, 128, 64),
        dict(num_warps=8, num_stages=3),
    ),
    "attention_d64": (attention, (F16, F16, F16, F16, 4096, 0.125, 64, 128, 64), dict(num_warps=8)),
    "attention_d128": (
        attention,
        (F16, F16, F16, F16, 4096, 0.088, 128, 128, 64),
        dict(num_warps=8),
    ),
    "cumsum_div16": (cumsum_row, (F32, F32, 1024, 1024), dict(num_warps=4)),
    "histogram": (histogram_block, (I32, I32, 1_000_000, 1024), dict(num_warps=4)),
    "histogram_private": (histogram_private, (I32, I32, 1_000_000, 1024, 256), dict(num_warps=4)),
    "lu_update": (lu_update, (F32, 2048, 32, 16), dict(num_warps=2)),
}
