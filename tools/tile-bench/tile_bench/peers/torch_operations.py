"""The operations in PyTorch. Each takes our entry's arguments and returns its result."""

from collections.abc import Callable
from typing import Any

import torch


def _gelu(data: torch.Tensor) -> Any:
    return torch.ops.aten.gelu_(data)


def _rmsnorm(src: torch.Tensor, gain: torch.Tensor, _dst: torch.Tensor, eps: float) -> Any:
    return torch.nn.functional.rms_norm(src, gain.shape, gain, eps)


def _fma(a: torch.Tensor, b: torch.Tensor, c: torch.Tensor, _y: torch.Tensor) -> Any:
    return torch.addcmul(c, a, b)


OPERATIONS: dict[str, Callable[..., torch.Tensor]] = {
    "gelu_rows": _gelu,
    "gelu": _gelu,
    "rmsnorm": _rmsnorm,
    "fma": _fma,
}
