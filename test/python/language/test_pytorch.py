"""Kernels as PyTorch operators. Run as a script, this is one rank of the distributed test."""

import subprocess
import sys

import mlir_tile as tile
import pytest
import torch
from kerneltest import example, reference

rmsnorm = tile.custom_op(
    "tile_test::rmsnorm",
    example("rmsnorm").rmsnorm.using(target="reference"),
    outputs={"y": "x"},
    backward=example("rmsnorm_backward").rmsnorm_backward.using(target="reference"),
)


@reference
def scale(x, factor=2.0, bias=None):
    for part in tile.grid(len(x), block=8):
        x[part] = x[part] * factor + (0 if bias is None else bias[part])


def inputs(seed, rows=3):
    generator = torch.Generator().manual_seed(seed)
    return [
        torch.randn(shape, generator=generator, requires_grad=True) for shape in ((rows, 10), (10,))
    ]


def loss_of(norm, x, weight):
    return norm(x * 2, weight, 1e-5).sin().sum()


def expected_norm(x, weight, eps):
    return torch.nn.functional.rms_norm(x, weight.shape, weight, eps)


def check_gradients(function, rows=3):
    arguments = inputs(0, rows)
    got, want = function(rmsnorm, *arguments), loss_of(expected_norm, *arguments)
    torch.testing.assert_close(got, want)
    torch.testing.assert_close(
        torch.autograd.grad(got, arguments), torch.autograd.grad(want, arguments)
    )


def test_forward_and_backward():
    check_gradients(loss_of)
    # The gradient of a sum is one number, seen through strides of zero.
    check = inputs(1)
    gradients = [
        torch.autograd.grad(norm(*check, 0.5).sum(), check) for norm in (rmsnorm, expected_norm)
    ]
    torch.testing.assert_close(*gradients)
    torch.library.opcheck(rmsnorm, (*inputs(0), 1e-5))


def test_torch_compile():
    compiled = torch.compile(loss_of, backend="aot_eager", fullgraph=True, dynamic=True)
    check_gradients(compiled, rows=3)
    check_gradients(compiled, rows=5)


def test_an_operator_that_mutates():
    op = tile.custom_op("tile_test::scale_", scale, mutates=["x"])

    @torch.compile(backend="aot_eager", fullgraph=True)
    def twice(x):
        op(x)
        op(x, 3, torch.ones_like(x))
        return x + 1

    x = torch.ones(10, dtype=torch.bfloat16)
    assert twice(x).tolist() == [8] * 10 and x.tolist() == [7] * 10


def test_a_plain_call_in_compiled_code():
    @reference
    def negate(x):
        for i in tile.grid(len(x)):
            x[i] = -x[i]

    @torch.compile(backend="aot_eager")
    def function(x):
        y = x + 1
        negate(y)
        return y * 2

    assert function(torch.ones(2)).tolist() == [-4, -4]


def test_several_outputs_of_other_shapes():
    @reference
    def extremes(x, low, at):
        for row in tile.grid(len(x)):
            low[row], at[row] = x[row].min(), x[row].argmin()

    outputs = {
        "low": lambda x: x.new_empty(len(x)),
        "at": lambda x: x.new_empty(len(x), dtype=torch.int64),
    }
    x = inputs(2)[0].detach().T
    got = tile.custom_op("tile_test::extremes", extremes, outputs=outputs)(x)
    torch.testing.assert_close(got, tuple(x.min(dim=1)))


def test_mistakes():
    with pytest.raises(TypeError, match="`y` is not one of x, factor, bias"):
        tile.custom_op("tile_test::a", scale, outputs={"y": "x"})
    with pytest.raises(TypeError, match="name what the kernel writes"):
        tile.custom_op("tile_test::b", scale)
    undeclared = tile.custom_op("tile_test::c", scale, mutates=["bias"])
    with pytest.raises(tile.CompileError, match="name it in `mutates`"):
        undeclared(torch.ones(2), 1.0, torch.ones(2))


def run_rank(rank, rendezvous):
    """Data parallelism: the averaged gradients of two halves are those of the whole."""
    torch.distributed.init_process_group("gloo", init_method=rendezvous, rank=rank, world_size=2)
    x, weight = inputs(3, rows=4)
    (gradient,) = torch.autograd.grad(loss_of(rmsnorm, x.chunk(2)[rank], weight), weight)
    torch.distributed.all_reduce(gradient)
    torch.testing.assert_close(
        (gradient,), torch.autograd.grad(loss_of(expected_norm, x, weight), weight)
    )
    torch.distributed.destroy_process_group()


def test_two_ranks(tmp_path, monkeypatch):
    monkeypatch.setenv("GLOO_SOCKET_IFNAME", "lo")
    monkeypatch.setenv("TILE_CACHE_DIR", str(tmp_path / "shared-cache"))
    command = [sys.executable, __file__, (tmp_path / "rendezvous").as_uri()]
    ranks = [subprocess.Popen([*command, str(rank)]) for rank in range(2)]
    try:
        assert [rank.wait(timeout=600) for rank in ranks] == [0, 0]
    finally:
        for rank in ranks:
            rank.kill()


if __name__ == "__main__":
    run_rank(int(sys.argv[2]), sys.argv[1])
