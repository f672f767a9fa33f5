"""Runs Triton's front end without a GPU. Triton has no public way to, so this uses internals."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from triton._C.libtriton import ir
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource, make_backend
from triton.runtime.jit import create_function_from_signature

# The first chip for which Triton keeps tensor descriptors in its IR.
_CAPABILITY = 90
_TARGET = GPUTarget("cuda", _CAPABILITY, 32)


@dataclass(frozen=True)
class Call:
    """The arguments of one launch, as Triton sees them."""

    # By the kernel's names for them, with defaults filled in.
    arguments: dict[str, Any]
    # Triton's type for each, and what it assumes of the value.
    specialization: list[tuple[Any, Any]]
    # The other keywords, such as `num_warps`.
    options: dict[str, Any]

    @property
    def key(self) -> str:
        """Equal for calls that share their IR."""
        return repr((self.specialization, self.options))

    def list_run_time_arguments(self) -> list[Any]:
        """What the kernel's `tt.func` takes."""
        types = [kind for kind, _ in self.specialization]
        return list(_flatten(types, list(self.arguments.values())))


def _flatten(types: Sequence[Any], values: Sequence[Any]) -> Iterator[Any]:
    for kind, value in zip(types, values, strict=True):
        if isinstance(kind, tuple):
            yield from _flatten(kind, value)
        elif kind.startswith("tensordesc"):
            if value.padding != "zero":
                raise ValueError("a descriptor that the host makes can only pad with zero")
            yield from (value.base, *value.shape, *value.strides)
        elif kind != "constexpr":
            yield value


class FrontEnd:
    """Specialises one `@triton.jit` function as Triton's launcher would."""

    def __init__(self, kernel: Any) -> None:
        self._kernel = kernel
        self._backend = make_backend(_TARGET)
        self._bind = create_function_from_signature(kernel.signature, kernel.params, self._backend)

    def bind(self, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Call:
        """A pointer is any object with `dtype` and `data_ptr()`."""
        # Newer releases warn unless they are told.
        return Call(*self._bind(*args, **{"enable_fp_fusion": True, **kwargs}))

    def emit(self, call: Call, *, optimize: bool = True) -> str:
        """The kernel's Triton IR, with locations."""
        backend = self._backend
        options, *specialization = self._kernel._pack_args(
            backend, call.options, call.arguments, call.specialization, call.options
        )
        context = ir.context()
        ir.load_dialects(context)
        backend.load_dialects(context)
        hooks = backend.get_codegen_implementation(options)
        source = ASTSource(self._kernel, *specialization)
        module = source.make_ir(_TARGET, options, hooks, backend.get_module_map(), context)
        if optimize:
            module = backend.make_ttir(module, {}, options, _CAPABILITY)
        return str(module)
