import mlir_tile
import numpy as np
import pytest
import torch
import triton
import triton.language as tl
from triton.language.extra import libdevice
from triton.tools.tensor_descriptor import TensorDescriptor

ON = {"target": "sm_90", "emulate": True}


@triton.jit
def scale(x, y, strides, n, factor=2.0, bias=None, BLOCK: tl.constexpr = 32):
    i = tl.program_id(1) * BLOCK + tl.arange(0, BLOCK)
    v = tl.load(x + tl.program_id(0) * strides[0] + i * strides[1], mask=i < n) * factor
    if bias is not None:
        v += tl.load(bias + i, mask=i < n)
    tl.store(y + tl.program_id(0) * n + i, v, mask=i < n)


def test_launches_as_triton_does():
    x, y = torch.randn(5, 60, requires_grad=True)[1:, 3:43], torch.zeros(4, 40)
    kernel = mlir_tile.from_triton(scale, x, y, x.stride(), 40, num_warps=2, **ON)
    assert "tt.func public @scale" in kernel.ttir
    assert [a.name for a in kernel.entry.arguments[-4:]] == ["factor", "grid_x", "grid_y", "grid_z"]

    kernel[4, 2](x, y, x.stride(), 40, num_warps=2)
    assert torch.equal(y, x * 2)

    # Another stride, block and bias specialise it anew.
    bias, y = torch.randn(4), torch.zeros(40, 4)
    launch = kernel[lambda meta: (40, triton.cdiv(meta["n"], meta["BLOCK"]))]
    launch(x.T, y, x.T.stride(), n=4, factor=-1.0, bias=bias, BLOCK=2)
    assert torch.equal(y, bias - x.T)


def test_stays_within_the_arrays():
    memory, y = np.arange(1, 61, dtype=np.float32), np.zeros(64, np.float32)
    arguments = memory[1:21], y[:30], (0, 1), np.int32(40)
    mlir_tile.from_triton(scale, *arguments, target="reference")[1, 2](*arguments)
    np.testing.assert_array_equal(y, np.r_[memory[1:21] * 2, np.zeros(44)])

    unchecked = mlir_tile.from_triton(scale, *arguments, check_bounds=False, **ON)
    with pytest.raises(mlir_tile.TileError, match="out-of-bounds"):
        unchecked[1, 2](*arguments)


@triton.autotune([triton.Config({"ROWS": 8}), triton.Config({"ROWS": 2})], key=[])
@triton.heuristics({"COLUMNS": lambda named: named["source"].block_shape[1]})
@triton.jit
def row_sums(source, y, ROWS: tl.constexpr, COLUMNS: tl.constexpr):
    tl.store(y + tl.arange(0, ROWS), tl.sum(source.load([0, 0]).to(tl.float32), 1) / COLUMNS)


def test_takes_decorators_and_descriptors():
    x, y = torch.randint(9, (6, 16)).bfloat16(), torch.ones(8)
    source = TensorDescriptor.from_tensor(x, [8, 16])
    mlir_tile.from_triton(row_sums, source, y, target="reference")[1,](source, y)
    assert torch.equal(y, torch.cat([x.float().mean(1), torch.zeros(2)]))


@triton.jit
def bessel(x):
    tl.store(x, libdevice.j0(tl.load(x)))


def test_says_what_it_cannot_take():
    x = np.zeros(4, np.float32)
    with pytest.raises(mlir_tile.CompileError, match=r"test_triton_import\.py:\d+.*__nv_j0f"):
        mlir_tile.from_triton(bessel, x, **ON)
    with pytest.raises(TypeError, match=r"expected a @triton\.jit function, got function"):
        mlir_tile.from_triton(bessel.fn, x, **ON)
    kernel = mlir_tile.from_triton(scale, x, x, (0, 1), 4, target="reference")
    with pytest.raises(ValueError, match="negative strides"):
        kernel[1,](x[::-1], x, (0, 1), 4)
    with pytest.raises(ValueError, match="one to three extents"):
        kernel[()](x, x, (0, 1), 4)
