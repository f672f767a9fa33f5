"""The operations in Triton, each with the configurations over which it is tuned.

An operation takes tensors and scalars in the order of our entry, and yields its launches. The
first launch has our tile size and thread count, and is the one whose code is counted.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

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


@dataclass(frozen=True)
class Launch:
    kernel: Any
    programs: int
    arguments: tuple[Any, ...]
    block: int
    warps: int

    def __call__(self) -> None:
        self.kernel[(self.programs,)](*self.arguments, self.block, num_warps=self.warps)

    def __str__(self) -> str:
        return f"block {self.block}, {self.warps} warps"


Operation = Callable[..., Iterator[Launch]]

_BLOCKS_AND_WARPS = ((1024, 4), (1024, 2), (1024, 8), (2048, 4), (2048, 8), (4096, 4), (8192, 8))


def _gelu_rows(data: Any) -> Iterator[Launch]:
    n = math.prod(data.shape)
    for block, warps in _BLOCKS_AND_WARPS:
        if n % block == 0:
            yield Launch(gelu_whole, n // block, (data,), block, warps)


def _any_length(kernel: Any) -> Operation:
    def launches(data: Any) -> Iterator[Launch]:
        (n,) = data.shape
        for block, warps in _BLOCKS_AND_WARPS:
            yield Launch(kernel, triton.cdiv(n, block), (data, n), block, warps)

    return launches


def _rmsnorm(src: Any, gain: Any, dst: Any, eps: float) -> Iterator[Launch]:
    rows, width = src.shape
    block = triton.next_power_of_2(width)
    for warps in (8, 4, 2, 1):
        yield Launch(rmsnorm_row, rows, (src, gain, dst, eps, width), block, warps)


def _fma(*tensors: Any) -> Iterator[Launch]:
    n = math.prod(tensors[0].shape)
    for block, warps in ((16384, 8), *_BLOCKS_AND_WARPS):
        yield Launch(fma_whole, n // block, tensors, block, warps)


OPERATIONS: dict[str, Operation] = {
    "gelu_rows": _gelu_rows,
    "gelu": _any_length(gelu_masked),
    "rmsnorm": _rmsnorm,
    "fma": _fma,
}

# Triton vectorises only where a run-time size divides by 16, so its users write `n // 8 * 8`.
WORKAROUNDS: dict[str, Operation] = {"gelu": _any_length(gelu_rounded)}
