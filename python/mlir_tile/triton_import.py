"""Runs `@triton.jit` kernels on any target. See docs/triton.md."""

import copy
import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .arrays import ArrayInfo, describe
from .compiler import compile
from .module import Entry

Grid = Sequence[int] | Callable[[Mapping[str, Any]], Sequence[int]]

_THREADS_PER_WARP = 32


@dataclass(frozen=True)
class _Pointer:
    """An array, as Triton's binder wants one."""

    array: Any
    info: ArrayInfo

    @property
    def dtype(self) -> str:
        return self.info.dtype

    def data_ptr(self) -> int:
        """Promises no alignment: the entry tests that itself, so one module serves all."""
        return 1

    def flatten(self) -> Any:
        """The memory from the array's first element to its last, as one dimension."""
        shape, strides = self.info.shape, self.info.strides
        if self.info.is_contiguous and len(shape) == 1:
            return self.array
        reaches = [(size - 1) * stride for size, stride in zip(shape, strides, strict=True)]
        if min(reaches, default=0) < 0 and 0 not in shape:
            raise ValueError("an array for a Triton kernel cannot have negative strides")
        length = 0 if 0 in shape else sum(reaches) + 1
        if isinstance(self.array, np.ndarray):
            return np.lib.stride_tricks.as_strided(self.array, (length,), (self.array.itemsize,))
        if hasattr(self.array, "as_strided"):
            return self.array.as_strided((length,), (1,))
        if not self.info.is_contiguous:
            raise ValueError("only NumPy's and PyTorch's arrays may be strided in a Triton kernel")
        return self.array.reshape(-1)


def _wrap(value: Any) -> Any:
    """Replaces the arrays in an argument by pointers."""
    if value is None or isinstance(value, int | float | str):
        return value
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, tuple):
        parts = map(_wrap, value)
        return value._make(parts) if hasattr(value, "_make") else tuple(parts)
    if hasattr(value, "block_shape"):
        descriptor = copy.copy(value)
        descriptor.base = _wrap(value.base)
        return descriptor
    # A kernel works on a tensor's memory, whatever autograd knows of it.
    array = value.detach() if getattr(value, "requires_grad", False) else value
    info = describe(array)
    return _Pointer(array, info) if info else value


@dataclass(frozen=True)
class _Version:
    ttir: str
    entry: Entry


class TritonKernel:
    """A Triton kernel on one of our targets: `kernel[grid](*args, **kwargs)` launches it.

    `from_triton` makes one. Arguments for which Triton would specialise the kernel anew compile it
    again.
    """

    def __init__(
        self,
        kernel: Any,
        args: Sequence[Any],
        kwargs: Mapping[str, Any],
        compile_ir: Callable[[str, str], Entry],
    ) -> None:
        from triton.runtime import Autotuner, Heuristics, JITFunction

        from ._triton_ir import FrontEnd

        self._decorators = []
        while isinstance(kernel, Autotuner | Heuristics):
            self._decorators.append(kernel)
            kernel = kernel.fn
        if not isinstance(kernel, JITFunction):
            raise TypeError(
                f"expected a @triton.jit function, got {type(kernel).__name__}; "
                "under TRITON_INTERPRET, Triton makes none"
            )
        self._names: list[str] = kernel.arg_names
        self._front_end = FrontEnd(kernel)
        self._compile_ir = compile_ir
        self._versions: dict[str, _Version] = {}
        self._example = self._get_version(self._bind(args, self._complete(args, kwargs)))

    @property
    def ttir(self) -> str:
        """The Triton IR for the example arguments."""
        return self._example.ttir

    @property
    def entry(self) -> Entry:
        """What that became. It takes flat arrays and the other run-time arguments, then a grid."""
        return self._example.entry

    def __getitem__(self, grid: Grid) -> Callable[..., None]:
        return functools.partial(self._launch, grid)

    def _complete(self, args: Sequence[Any], given: Mapping[str, Any]) -> dict[str, Any]:
        """Adds the keywords that `triton.heuristics` and `triton.autotune` supply."""
        kwargs = dict(given)
        named = dict(zip(self._names, args, strict=False))
        for decorator in self._decorators:
            if hasattr(decorator, "configs"):
                config = decorator.configs[0]
                kwargs = config.all_kwargs() | kwargs
                if config.pre_hook:
                    config.pre_hook(named | kwargs)
            else:
                for name, heuristic in decorator.values.items():
                    kwargs[name] = heuristic(named | kwargs)
        return kwargs

    def _bind(self, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
        return self._front_end.bind(
            [_wrap(arg) for arg in args], {name: _wrap(arg) for name, arg in kwargs.items()}
        )

    def _get_version(self, call: Any) -> _Version:
        key = call.key
        if key not in self._versions:
            threads = call.options.get("num_warps", 0) * _THREADS_PER_WARP
            fuses = "true" if call.options["enable_fp_fusion"] else "false"
            ttir = self._front_end.emit(call)
            entry = self._compile_ir(ttir, f"triton-threads={threads} fuse-multiply-add={fuses}")
            self._versions[key] = _Version(ttir, entry)
        return self._versions[key]

    def _launch(self, grid: Grid, /, *args: Any, stream: Any = None, **given: Any) -> None:
        kwargs = self._complete(args, given)
        call = self._bind(args, kwargs)
        if callable(grid):
            grid = grid(call.arguments | dict(zip(self._names, args, strict=False)) | kwargs)
        if not 1 <= len(grid) <= 3:
            raise ValueError(f"a grid has one to three extents, got {len(grid)}")
        arguments = [
            argument.flatten() if isinstance(argument, _Pointer) else argument
            for argument in call.list_run_time_arguments()
        ]
        self._get_version(call).entry(*arguments, *(*grid, 1, 1)[:3], stream=stream)


def from_triton(
    kernel: Any,
    /,
    *args: Any,
    target: str | None = None,
    emulate: bool = False,
    check_bounds: bool = True,
    **kwargs: Any,
) -> TritonKernel:
    """Compiles a `@triton.jit` function for arguments like `args` and `kwargs`.

    `target` and `emulate` are those of `compile`. Without `check_bounds`, a kernel may reach
    outside its arrays, as it does under Triton. Of the configurations of `triton.autotune`, the
    first is used, where keywords do not override it.
    """
    checks = "true" if check_bounds else "false"

    def compile_ir(ttir: str, options: str) -> Entry:
        options += f" triton-check-bounds={checks}"
        (entry,) = compile(ttir, target, options=options, emulate=emulate).entries.values()
        return entry

    return TritonKernel(kernel, args, kwargs, compile_ir)
