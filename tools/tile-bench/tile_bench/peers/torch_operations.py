"""The operations in PyTorch. Each takes our entry's arguments and returns its result."""

from collections.abc import Callable
from typing import Any

import torch

if torch.version.cuda:
    torch.backends.cuda.preferred_linalg_library("cusolver")
    # Else cuBLAS may add partial sums in f16.
    torch.backends.cuda.matmul.allow_fp16_reduced_precision_reduction = False


def _gelu(data: torch.Tensor) -> Any:
    return torch.ops.aten.gelu_(data)


def _rmsnorm(src: torch.Tensor, gain: torch.Tensor, _dst: torch.Tensor, eps: float) -> Any:
    return torch.nn.functional.rms_norm(src, gain.shape, gain, eps)


def _fma(a: torch.Tensor, b: torch.Tensor, c: torch.Tensor, _y: torch.Tensor) -> Any:
    return torch.addcmul(c, a, b)


def _layernorm(
    src: torch.Tensor, gain: torch.Tensor, bias: torch.Tensor, _dst: torch.Tensor, eps: float
) -> Any:
    return torch.nn.functional.layer_norm(src, gain.shape, gain, bias, eps)


def _layernorm_apply(
    src: torch.Tensor,
    gain: torch.Tensor,
    bias: torch.Tensor,
    moments: torch.Tensor,
    _dst: torch.Tensor,
) -> Any:
    means, spreads = moments.unbind(2)
    variance = means.var(1, correction=0, keepdim=True) + spreads.mean(1, keepdim=True) / len(gain)
    normed = (src - means.mean(1, keepdim=True)) * torch.rsqrt(variance + 1e-6)
    return torch.addcmul(bias, normed.to(src.dtype), gain)


def _histogram(samples: torch.Tensor, counts: torch.Tensor) -> Any:
    return counts.index_add_(0, samples, counts.new_ones(1).expand(len(samples)))


def _lud(matrix: torch.Tensor) -> Any:
    """On a GPU this is cuSOLVER's `getrf`. A CPU must pivot, and then picks the diagonal."""
    return torch.linalg.lu_factor_ex(matrix, pivot=not matrix.is_cuda)[0]


def _attention(
    q: torch.Tensor, k: torch.Tensor, v: torch.Tensor, _o: torch.Tensor, scale: float
) -> Any:
    """The fused kernels need a batch axis."""
    attend = torch.nn.functional.scaled_dot_product_attention
    return attend(q[None], k[None], v[None], is_causal=True, scale=scale)[0]


OPERATIONS: dict[str, Callable[..., torch.Tensor]] = {
    "gelu_rows": _gelu,
    "gelu": _gelu,
    "rmsnorm": _rmsnorm,
    "fma": _fma,
    "layernorm": _layernorm,
    "layernorm_apply": _layernorm_apply,
    "softmax": lambda src, _dst: torch.softmax(src, 1),
    "cumsum": lambda src, _dst: torch.cumsum(src, 1),
    "transpose": lambda src, _dst: src.t().contiguous(),
    "histogram": _histogram,
    "lud": _lud,
    "matmul": lambda a, b, _c: torch.matmul(a, b),
    "attention": _attention,
}
