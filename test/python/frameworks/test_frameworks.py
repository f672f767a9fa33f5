import subprocess
import sys

import jax.numpy as jnp
import mlir_tile as tile
import numpy as np
import pytest
import torch


@pytest.fixture(scope="module", params=["reference", "sm_90"])
def module(request, programs):
    return tile.compile(programs, request.param, emulate=True)


class OlderTensor(torch.Tensor):
    """As in releases that have only capsules."""

    __dlpack_c_exchange_api__ = None


@pytest.mark.parametrize("kind", [torch.Tensor, OlderTensor])
def test_torch_views(module, kind):
    x = torch.arange(48.0).reshape(6, 8).as_subclass(kind).requires_grad_()
    y = torch.zeros(8, 8).as_subclass(kind)
    module.copy(x[1:, ::2].T, y[2:6, 3:])
    assert torch.equal(y, torch.nn.functional.pad(x[1:, ::2].T, (3, 0, 2, 2)))
    assert tile.describe(y[2:]).address == y[2:].data_ptr()


def test_torch_bfloat16(examples):
    x = torch.linspace(-3, 3, 1500).bfloat16()
    expected = torch.nn.functional.gelu(x)
    tile.compile(examples / "gelu.mlir", "sm_90", entry="gelu", emulate=True).gelu(x)
    torch.testing.assert_close(x, expected, atol=2e-2, rtol=2e-2)


def test_tensors_that_cannot_be_used(module):
    x = torch.ones(4)
    with pytest.raises(TypeError, match="takes float32 elements, but got bfloat16"):
        module.scale(x.bfloat16(), x, 1)
    for tensor in (x.to("meta"), x.to_sparse()):
        with pytest.raises(TypeError, match="argument 0 cannot be shared through DLPack"):
            module.scale(tensor, x, 1)
    with pytest.raises(TypeError, match="takes a number, but got an array"):
        module.scale(x, x, torch.tensor(2.0))
    with pytest.raises(TypeError, match="negated"):
        module.scale(torch.ones(1, dtype=torch.complex64).conj().imag, x, 1)


def test_jax_arrays_are_inputs(module):
    x, y = jnp.arange(5.0), torch.zeros(5)
    module.scale(x, y, 2)
    assert y.tolist() == [0, 2, 4, 6, 8]
    with pytest.raises(ValueError, match="read-only"):
        module.scale(np.ones(5, np.float32), x, 2)
    assert tile.describe(x.astype(jnp.bfloat16)).dtype == "bfloat16"


SCRIPT = """import sys
def ours():
    import numpy as np, mlir_tile
    for target in ("sm_90", "gfx942", "vulkan"):
        x = np.ones(3, np.float32)
        mlir_tile.compile(sys.argv[1], target, entry="scale", emulate=True, cache=False).scale(x, x, 2)
        assert list(x) == [2, 2, 2]
def theirs():
    import torch, triton, triton.language as tl
    from triton.backends.compiler import GPUTarget
    @triton.jit
    def fill(x):
        tl.store(x + tl.arange(0, 128), 1.0)
    source = triton.compiler.ASTSource(fill, {"x": "*fp32"})
    assert "st.global" in triton.compile(source, GPUTarget("cuda", 90, 32)).asm["ptx"]
    assert (torch.ones(4, 4) @ torch.ones(4, 4)).sum() == 64
for step in sys.argv[2:]:
    globals()[step]()
"""


@pytest.mark.parametrize("order", ["ours theirs ours", "theirs ours theirs"])
def test_triton_and_its_llvm_share_the_process(programs, tmp_path, monkeypatch, order):
    monkeypatch.setenv("TRITON_CACHE_DIR", str(tmp_path))
    monkeypatch.setenv("TRITON_ALWAYS_COMPILE", "1")
    (tmp_path / "both.py").write_text(SCRIPT)
    subprocess.run([sys.executable, tmp_path / "both.py", programs, *order.split()], check=True)
