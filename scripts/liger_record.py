"""usage: liger_record.py DIR

Runs Liger-Kernel's operations in Triton's interpreter, forward and backward. Each kernel's first
launch goes to a file in DIR, with its arguments before and after. liger_survey.py starts this.
"""

import copy
import importlib
import os
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

# Triton reads this as it is imported.
os.environ["TRITON_INTERPRET"] = "1"

import torch
import triton
import triton.language as tl
from triton.language.extra import libdevice
from triton.runtime.interpreter import InterpretedFunction


def _list_operations() -> Iterator[tuple[Any, ...]]:
    """A module of `liger_kernel.ops`, a function of it, and arguments."""

    def normal(*shape: int) -> Any:
        return torch.randn(shape).requires_grad_()

    def distribution(*shape: int) -> Any:
        return torch.randn(shape).softmax(-1)

    def logarithms(*shape: int) -> Any:
        return distribution(*shape).log().requires_grad_()

    def heads(count: int) -> Any:
        return normal(2, 5, count, 24).transpose(1, 2)

    rows, labels = partial(normal, 6, 200), torch.tensor([3, 150, -100, 0, 77, 199])
    row, one = partial(normal, 200), partial(normal, 1)
    angles = torch.randn(2, 3, 2, 5, 12).repeat(1, 1, 1, 1, 2)
    yield "attn_res", "LigerAttnResFunction", normal(3, 2, 3, 200), row(), row(), 1e-6
    options = torch.rand(200), -100, 1e-4, 0.1, "mean", 30.0
    yield "cross_entropy", "LigerCrossEntropyFunction", rows(), labels, *options
    yield "dyt", "LigerDyTFunction", rows(), one(), row(), row()
    yield "experimental.embedding", "LigerEmbeddingFunction", rows(), torch.tensor([5, 0, 5, 2])
    octets = torch.randint(-100, 100, (16, 256), dtype=torch.int8)
    yield "experimental.mm_int8int2", "matmul", octets, torch.randint(256, (64, 64)).byte()
    yield "fused_add_rms_norm", "LigerFusedAddRMSNormFunction", rows(), rows(), row(), 1e-6
    yield "fused_ce_tvd", "LigerFusedCETVDFunction", rows(), rows().detach(), labels
    layer = normal(6, 32), normal(200, 32)
    teacher = torch.randn(6, 32), torch.randn(200, 32)
    yield "fused_linear_jsd", "LigerFusedLinearJSDFunction", *layer, *teacher
    yield "fused_linear_kl_div", "LigerFusedLinearKLDivFunction", *layer, distribution(6, 200)
    routes = torch.rand(20, 4).topk(2)
    experts = normal(4, 64, 48), normal(4, 48, 32), routes.indices.int()
    weights = routes.values.requires_grad_()
    yield "fused_moe", "LigerFusedMoEFunction", normal(20, 48), *experts, weights
    attention = [normal(1, 2, 20, 16) for _ in range(3)]
    yield "fused_neighborhood_attention", "LigerFusedNeighborhoodAttentionFunction", *attention
    yield "geglu", "LigerGELUMulFunction", rows(), rows()
    yield "group_norm", "LigerGroupNormFunction", normal(2, 6, 40), normal(6), normal(6), 6, 3, 1e-6
    tokens, old = torch.randint(200, (2, 3)), -torch.rand(2, 3) - 4
    policy = normal(2, 4, 200), old, old - 0.1, tokens, torch.randn(2), torch.ones(2, 3).int()
    yield "grpo_loss", "GrpoLossFunction", *policy, 0.9, 0.04, 0.2, 0.4, False
    yield "grpo_loss", "fused_selective_log_softmax", torch.randn(2, 4, 200), tokens
    yield "jsd", "LigerJSDFunction", logarithms(6, 200), logarithms(6, 200).detach()
    yield "kl_div", "LigerKLDivLossFunction", logarithms(6, 200), distribution(6, 200)
    yield "layer_norm", "LigerLayerNormFunction", rows(), row(), row(), 1e-6
    turns = torch.randn(5, 12, dtype=torch.complex64)
    yield "llama4_rope", "LigerLlama4RopeFunction", normal(2, 5, 4, 24), normal(2, 5, 2, 24), turns
    streams, mixes = partial(normal, 2, 3, 4, 32), partial(normal, 2, 3, 4)
    gains = normal(128, 24), normal(24), normal(), normal(), normal()
    yield "mhc", "LigerMHCCoeffsFunction", streams(), *gains, True, 3, 1e-6, 1e-4, 1e-6, 2.0
    yield "mhc", "LigerMHCPreFunction", streams(), mixes()
    yield "mhc", "LigerMHCPostResFunction", streams(), normal(2, 3, 32), mixes(), mixes(4)
    modulation = row(), rows(), rows(), 1e-6
    yield "modulated_rms_norm", "LigerModulatedRMSNormFunction", rows(), *modulation
    scores = normal(1, 2, 20, 20), normal(2, 2, 3, 3), None, 1, 1
    yield "multi_token_attention", "LigerMultiTokenAttentionFunction", *scores
    yield "poly_norm", "LigerPolyNormFunction", rows(), normal(3), normal()
    sections = angles[0].cos(), angles[0].sin(), [4, 4, 4]
    yield "qwen2vl_mrope", "LigerQwen2VLMRopeFunction", heads(4), heads(2), *sections
    yield "relu_squared", "LigerReLUSquaredFunction", rows()
    yield "rms_norm", "LigerRMSNormFunction", rows(), row(), 1e-6
    rotation = angles[1, 0].cos(), angles[1, 0].sin()
    yield "rope", "LigerRopeFunction", heads(4), heads(2), *rotation
    yield "softmax", "LigerSoftmaxFunction", rows()
    yield "sparsemax", "LigerSparsemaxFunction", rows(), -1
    yield "swiglu", "LigerSiLUMulFunction", rows(), rows()
    yield "swiglu", "LigerFusedGateUpSiLUMulFunction", rows()
    yield "tvd", "LigerTVDLossFunction", distribution(6, 200).requires_grad_(), distribution(6, 200)


def _record_launches(folder: Path) -> None:
    interpret = InterpretedFunction.run

    def run(kernel: Any, *args: Any, grid: Any, warmup: bool, **kwargs: Any) -> None:
        module, name = kernel.fn.__module__, kernel.fn.__name__
        if callable(grid):
            grid = grid(dict(zip(kernel.arg_names, args, strict=False)) | kwargs)
        # One copy of them all keeps their aliases.
        plain = [a.detach() if torch.is_tensor(a) else a for a in (*args, *kwargs.values())]
        before = copy.deepcopy(plain)
        interpret(kernel, *args, grid=grid, warmup=warmup, **kwargs)
        file = folder / f"{module.removeprefix('liger_kernel.ops.')}.{name}"
        if not file.exists():
            torch.save((module, name, grid, list(kwargs), before, plain), file)

    def run_first_configuration(tuner: Any, *args: Any, **kwargs: Any) -> None:
        tuner.fn.run(*args, **kwargs, **tuner.configs[0].all_kwargs())

    InterpretedFunction.run = run
    triton.runtime.Autotuner.run = run_first_configuration


def main() -> None:
    # The interpreter has no device library.
    libdevice.rsqrt = lambda x: tl.rsqrt(x)
    libdevice.tanh = lambda x: 1 - 2 / (tl.exp(2 * x) + 1)
    _record_launches(Path(sys.argv[1]))
    torch.manual_seed(0)
    for module, name, *arguments in _list_operations():
        function = getattr(importlib.import_module(f"liger_kernel.ops.{module}"), name)
        try:
            results = getattr(function, "apply", function)(*arguments)
            outputs = results if isinstance(results, tuple) else (results,)
            if learnt := [y for y in outputs if getattr(y, "requires_grad", False)]:
                torch.autograd.backward(learnt, [torch.randn_like(y) for y in learnt])
        except Exception as error:
            print(f"{name} stopped in Triton's interpreter: {error!r:.200}", file=sys.stderr)


if __name__ == "__main__":
    main()
