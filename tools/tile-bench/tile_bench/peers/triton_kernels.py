"""Triton's kernels for the operations that need no matrix unit."""

import triton
import triton.language as tl


@triton.jit
def _gelu(x: tl.tensor) -> tl.tensor:
    v = x.to(tl.float32)
    return (0.5 * v * (1.0 + tl.erf(v * 0.7071067811865476))).to(x.dtype)


@triton.jit
def gelu_whole(data: tl.tensor, BLOCK: tl.constexpr) -> None:
    at = data + tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(at, _gelu(tl.load(at)))


@triton.jit
def gelu_masked(data: tl.tensor, n: tl.tensor, BLOCK: tl.constexpr) -> None:
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(data + i, _gelu(tl.load(data + i, mask=i < n)), mask=i < n)


@triton.jit
def gelu_rounded(data: tl.tensor, n: tl.tensor, BLOCK: tl.constexpr) -> None:
    """Keeps wide accesses at any length: the first program does the last few elements."""
    rounded = n // 8 * 8
    gelu_masked(data, rounded, BLOCK)
    if tl.program_id(0) == 0:
        i = rounded + tl.arange(0, 8)
        tl.store(data + i, _gelu(tl.load(data + i, mask=i < n)), mask=i < n)


@triton.jit
def rmsnorm_row(
    src: tl.tensor,
    gain: tl.tensor,
    dst: tl.tensor,
    eps: tl.tensor,
    WIDTH: tl.constexpr,
    BLOCK: tl.constexpr,
) -> None:
    col = tl.arange(0, BLOCK)
    live = col < WIDTH
    at = tl.program_id(0) * WIDTH + col
    v = tl.load(src + at, mask=live, other=0.0).to(tl.float32)
    g = tl.load(gain + col, mask=live).to(tl.float32)
    tl.store(dst + at, v * tl.rsqrt(tl.sum(v * v) / WIDTH + eps) * g, mask=live)


@triton.jit
def fma_whole(a: tl.tensor, b: tl.tensor, c: tl.tensor, y: tl.tensor, BLOCK: tl.constexpr) -> None:
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(y + i, tl.fma(tl.load(a + i), tl.load(b + i), tl.load(c + i)))


@triton.jit
def layernorm_row(
    src: tl.tensor,
    gain: tl.tensor,
    bias: tl.tensor,
    dst: tl.tensor,
    eps: tl.tensor,
    WIDTH: tl.constexpr,
) -> None:
    col = tl.arange(0, WIDTH)
    at = tl.program_id(0) * WIDTH + col
    v = tl.load(src + at).to(tl.float32)
    g = tl.load(gain + col).to(tl.float32)
    b = tl.load(bias + col).to(tl.float32)
    centred = v - tl.sum(v) / WIDTH
    tl.store(dst + at, centred * tl.rsqrt(tl.sum(centred * centred) / WIDTH + eps) * g + b)


@triton.jit
def softmax_row(src: tl.tensor, dst: tl.tensor, width: tl.tensor, BLOCK: tl.constexpr) -> None:
    col = tl.arange(0, BLOCK)
    at = tl.program_id(0) * width + col
    v = tl.load(src + at, mask=col < width, other=float("-inf"))
    e = tl.exp(v - tl.max(v))
    tl.store(dst + at, e / tl.sum(e), mask=col < width)


@triton.jit
def cumsum_row(src: tl.tensor, dst: tl.tensor, width: tl.tensor, BLOCK: tl.constexpr) -> None:
    col = tl.arange(0, BLOCK)
    at = tl.program_id(0) * width + col
    v = tl.load(src + at, mask=col < width, other=0.0)
    tl.store(dst + at, tl.cumsum(v, 0), mask=col < width)


@triton.jit
def transpose_tile(
    src: tl.tensor, dst: tl.tensor, rows: tl.tensor, cols: tl.tensor, TILE: tl.constexpr
) -> None:
    r = (tl.program_id(0) * TILE + tl.arange(0, TILE))[:, None]
    c = (tl.program_id(1) * TILE + tl.arange(0, TILE))[None, :]
    live = (r < rows) & (c < cols)
    tl.store(dst + c * rows + r, tl.load(src + r * cols + c, mask=live), mask=live)


@triton.jit
def histogram_block(
    samples: tl.tensor, counts: tl.tensor, n: tl.tensor, BLOCK: tl.constexpr
) -> None:
    """Unlike ours, it trusts each sample to name a bin."""
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.atomic_add(counts + tl.load(samples + i, mask=i < n), 1, mask=i < n, sem="relaxed")


@triton.jit
def lu_interior(matrix: tl.tensor, n: tl.tensor, pivot: tl.tensor, TILE: tl.constexpr) -> None:
    k = pivot + tl.arange(0, 16)
    r = (pivot + 16 + tl.program_id(1) * TILE + tl.arange(0, TILE))[:, None]
    c = (pivot + 16 + tl.program_id(0) * TILE + tl.arange(0, TILE))[None, :]
    lower = tl.load(matrix + r * n + k[None, :], mask=r < n)
    upper = tl.load(matrix + k[:, None] * n + c, mask=c < n)
    at, live = matrix + r * n + c, (r < n) & (c < n)
    tl.store(at, tl.dot(-lower, upper, tl.load(at, mask=live), input_precision="ieee"), mask=live)
