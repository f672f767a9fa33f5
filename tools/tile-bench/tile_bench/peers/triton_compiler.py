"""Compiles with Triton where there is no GPU. It uses internals of the pinned version."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from unittest import mock

import triton
import triton.language as tl
from triton._C.libtriton import ir
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource, make_backend
from triton.runtime.jit import create_function_from_signature

from ..cases import Case, Memref, Sizes
from ..targets import Target
from .triton_operations import OPERATIONS, Operation

_TYPES = {"bf16": tl.bfloat16, "f16": tl.float16, "f32": tl.float32, "i32": tl.int32}


@dataclass(frozen=True)
class _AlignedTensor:
    dtype: Any
    shape: tuple[int, ...]

    def data_ptr(self) -> int:
        return 256

    def ptr_range(self) -> int:
        """Under 2 GiB, for which Triton uses AMD's buffer instructions."""
        return 1 << 30


def describe() -> str:
    return f"Triton {triton.__version__}"


def prepare(
    case: Case,
    target: Target,
    operations: dict[str, Operation] = OPERATIONS,
    sizes: Sizes | None = None,
    *,
    to_ir: bool = False,
) -> Callable[[], str] | None:
    """Returns a function that compiles `case` afresh, from source text to assembly text, or None
    if `operations` lack the case. With `to_ir` it stops at Triton IR, which then names its warps.

    Triton's own binder specialises the kernel, so it gets the hints that its JIT would derive.
    Its stages are called directly, which leaves out its cache's hashing and files.
    """
    if case.operation not in operations:
        return None
    sizes = sizes or case.typical
    tensors = [
        _AlignedTensor(_TYPES[p.dtype], p.extents(sizes)) if isinstance(p, Memref) else p
        for p in case.parameters
    ]
    launch = next(operations[case.operation](*tensors), None)
    if not launch:
        return None
    gpu = GPUTarget(*target.triton)
    # A launch counts warps of 32 threads, and must keep its threads on a chip with wider ones.
    # A product keeps its warps, and has the back end's own number of stages.
    warps = launch.warps if case.multiply_adds else launch.warps * 32 // gpu.warp_size
    kernel, settings = launch.kernel, {"num_warps": warps}
    backend = make_backend(gpu)
    bind = create_function_from_signature(kernel.signature, kernel.params, type(backend))
    # The AMD binder imports PyTorch, but does not use it on a tensor that has `ptr_range`.
    with mock.patch.dict(sys.modules, torch=mock.NonCallableMock()):
        bound = bind(*launch.arguments, *launch.tile_sizes, **settings)
    options, *specialisation = kernel._pack_args(backend, settings, *bound)
    source = ASTSource(kernel, *specialisation)
    stages: dict[str, Any] = {}
    backend.add_stages(stages, options, source.language)
    stages.popitem()  # the assembler

    def compile_afresh() -> str:
        context = ir.context()
        ir.load_dialects(context)
        backend.load_dialects(context)
        hooks = backend.get_codegen_implementation(options)
        module = source.make_ir(gpu, options, hooks, backend.get_module_map(), context)
        metadata = {"target": gpu, **vars(options)}
        if to_ir:
            module = stages["ttir"](module, metadata)
            module.set_attr("ttg.num-warps", ir.builder(context).get_int32_attr(launch.warps))
            return str(module)
        for stage in stages.values():
            module = stage(module, metadata)
        return str(module)

    return compile_afresh
