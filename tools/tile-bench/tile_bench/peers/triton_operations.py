"""The operations in Triton, each with the configurations over which it is tuned.

An operation takes tensors and scalars in the order of our entry, and yields its launches. The
first launch has our tile size and, if the example sets one, our thread count. It is the one whose
code is counted.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import triton
from triton.tools.tensor_descriptor import TensorDescriptor

from . import triton_kernels, triton_products


@dataclass(frozen=True)
class Launch:
    kernel: Any
    programs: int | tuple[int, int]
    arguments: tuple[Any, ...]
    block: int | tuple[int, ...]
    warps: int
    stages: int | None = None

    @property
    def tile_sizes(self) -> tuple[int, ...]:
        return self.block if isinstance(self.block, tuple) else (self.block,)

    def __call__(self) -> None:
        grid = self.programs if isinstance(self.programs, tuple) else (self.programs,)
        stages = {"num_stages": self.stages} if self.stages else {}
        self.kernel[grid](*self.arguments, *self.tile_sizes, num_warps=self.warps, **stages)

    def __str__(self) -> str:
        words = [f"block {'x'.join(map(str, self.tile_sizes))}", f"{self.warps} warps"]
        words += [f"{self.stages} stages"] * bool(self.stages)
        words += ["descriptors"] * isinstance(self.arguments[0], TensorDescriptor)
        return ", ".join(words)


Operation = Callable[..., Iterator[Launch]]

_BLOCKS_AND_WARPS = ((1024, 4), (1024, 2), (1024, 8), (2048, 4), (2048, 8), (4096, 4), (8192, 8))


def _gelu_rows(data: Any) -> Iterator[Launch]:
    n = math.prod(data.shape)
    for block, warps in _BLOCKS_AND_WARPS:
        if n % block == 0:
            yield Launch(triton_kernels.gelu_whole, n // block, (data,), block, warps)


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
        yield Launch(triton_kernels.rmsnorm_row, rows, (src, gain, dst, eps, width), block, warps)


def _fma(*tensors: Any) -> Iterator[Launch]:
    n = math.prod(tensors[0].shape)
    for block, warps in ((16384, 8), *_BLOCKS_AND_WARPS):
        yield Launch(triton_kernels.fma_whole, n // block, tensors, block, warps)


def _layernorm(src: Any, *others: Any) -> Iterator[Launch]:
    rows, width = src.shape
    for warps in (8, 4, 16):
        yield Launch(triton_kernels.layernorm_row, rows, (src, *others), width, warps)


def _along_rows(kernel: Any) -> Operation:
    def launches(src: Any, dst: Any) -> Iterator[Launch]:
        rows, width = src.shape
        for warps in (4, 8, 2, 1):
            yield Launch(kernel, rows, (src, dst, width), triton.next_power_of_2(width), warps)

    return launches


def _transpose(src: Any, dst: Any) -> Iterator[Launch]:
    rows, cols = src.shape
    for tile, warps in ((64, 8), (64, 4), (32, 4), (128, 8)):
        grid = triton.cdiv(rows, tile), triton.cdiv(cols, tile)
        yield Launch(triton_kernels.transpose_tile, grid, (src, dst, rows, cols), tile, warps)


def _histogram(samples: Any, counts: Any) -> Iterator[Launch]:
    (n,) = samples.shape
    for block, warps in ((1024, 4), (1024, 8), (128, 4)):
        yield Launch(
            triton_kernels.histogram_block,
            triton.cdiv(n, block),
            (samples, counts, n),
            block,
            warps,
        )


def _lu_interior(matrix: Any) -> Iterator[Launch]:
    n, pivot = matrix.shape[0], 16
    tiles = triton.cdiv(n - pivot - 16, 64)
    yield Launch(triton_kernels.lu_interior, (tiles, tiles), (matrix, n, pivot), 64, 8)


def _describe(tensor: Any, *block: int) -> Any:
    shape = list(tensor.shape)
    strides = [math.prod(shape[axis + 1 :]) for axis in range(len(shape))]
    return TensorDescriptor(tensor, shape, strides, list(block))


def _matmul(a: Any, b: Any, c: Any, described: bool = False) -> Iterator[Launch]:
    (m, k), n = a.shape, b.shape[1]
    for tm, tn, tk, warps, stages in (
        (128, 256, 64, 8, 3),
        (128, 256, 64, 8, 4),
        (256, 128, 64, 8, 4),
        (128, 128, 64, 4, 4),
        (128, 128, 64, 8, 3),
    ):
        kernel, arrays = triton_products.matmul, (a, b, c)
        if described:
            kernel = triton_products.matmul_described
            arrays = _describe(a, tm, tk), _describe(b, tk, tn), _describe(c, tm, tn)
        programs = triton.cdiv(m, tm) * triton.cdiv(n, tn)
        yield Launch(kernel, programs, (*arrays, m, n, k), (tm, tn, tk), warps, stages)


def _attention(
    q: Any, k: Any, v: Any, o: Any, scale: float, described: bool = False
) -> Iterator[Launch]:
    heads, length, features = q.shape
    if features != triton.next_power_of_2(features):
        return  # Triton has no such tiles.
    for tq, tk, warps, stages in (
        (128, 64, 8, 3),
        (128, 128, 8, 3),
        (128, 64, 4, 3),
        (64, 64, 4, 3),
    ):
        kernel, operands = triton_products.attention, [q, k, v, o, length]
        if described:
            kernel = triton_products.attention_described
            rows = zip((q, k, v, o), (tq, tk, tk, tq), strict=True)
            operands = [_describe(tensor, 1, count, features) for tensor, count in rows]
        grid = triton.cdiv(length, tq), heads
        yield Launch(kernel, grid, (*operands, scale, features), (tq, tk), warps, stages)


OPERATIONS: dict[str, Operation] = {
    "gelu_rows": _gelu_rows,
    "gelu": _any_length(triton_kernels.gelu_masked),
    "rmsnorm": _rmsnorm,
    "fma": _fma,
    "layernorm": _layernorm,
    "softmax": _along_rows(triton_kernels.softmax_row),
    "cumsum": _along_rows(triton_kernels.cumsum_row),
    "transpose": _transpose,
    "histogram": _histogram,
    "matmul": _matmul,
    "attention": _attention,
}

# Only with tensor descriptors does Triton use TMA. Tuning covers both forms.
DESCRIBED: dict[str, Operation] = {
    "matmul": partial(_matmul, described=True),
    "attention": partial(_attention, described=True),
}

# Of these, Triton has only the launch whose code is counted.
PARTS: dict[str, Operation] = {"lud": _lu_interior}

# Triton vectorises only where a run-time size divides by 16, so its users write `n // 8 * 8`.
WORKAROUNDS: dict[str, Operation] = {"gelu": _any_length(triton_kernels.gelu_rounded)}
