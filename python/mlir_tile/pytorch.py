"""Registers kernels as PyTorch operators. PyTorch is imported only when one is registered."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from .kernels import Kernel, read_annotation
from .language.dtypes import DType

Output = str | Callable[..., Any]

_GRADIENT = "grad_"


def _schema_type(kernel: Kernel, parameter: inspect.Parameter) -> str:
    declared = read_annotation(kernel.function, parameter.name)
    if isinstance(declared, DType):
        declared = {"f": float, "b": bool}.get(declared.kind, int)
    for python_type, name in (bool, "bool"), (int, "SymInt"), (float, "float"):
        if declared is python_type or (declared is None and type(parameter.default) is python_type):
            return name
    return "Tensor?" if parameter.default is None else "Tensor"


def _run_time_parameters(kernel: Kernel) -> dict[str, inspect.Parameter]:
    parameters = kernel.signature.parameters
    return {name: each for name, each in parameters.items() if name not in kernel.constant_names}


def _require_known(kernel: Kernel, names: Collection[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise TypeError(
                f"{kernel.function.__name__}: `{name}` is not one of {', '.join(known)}"
            )


class _Operator:
    """A kernel as an operator that allocates its outputs and returns them."""

    def __init__(
        self,
        kernel: Kernel,
        inputs: Mapping[str, str],
        outputs: Mapping[str, Callable[..., Any]],
        mutates: Collection[str],
        defaults: Mapping[str, Any],
    ) -> None:
        self.inputs, self.outputs, self.mutates = inputs, outputs, mutates
        self.parameters = _run_time_parameters(kernel)
        self.defaults = defaults
        # A write that the schema does not declare would be lost under torch.compile.
        self.kernel = kernel.with_settings(read_only=frozenset(inputs) - frozenset(mutates))

    @property
    def schema(self) -> str:
        arguments = []
        for at, (name, type) in enumerate(self.inputs.items()):
            type = type.replace("Tensor", f"Tensor(a{at}!)") if name in self.mutates else type
            default = f"={self.defaults[name]}" if name in self.defaults else ""
            arguments.append(f"{type} {name}{default}")
        return f"({', '.join(arguments)}) -> ({', '.join(['Tensor'] * len(self.outputs))})"

    def name_inputs(self, args: Sequence[Any]) -> dict[str, Any]:
        """PyTorch leaves out trailing arguments that have their defaults."""
        given = dict(zip(self.inputs, args, strict=False))
        return {name: given.get(name, self.defaults.get(name)) for name in self.inputs}

    def _allocate(self, args: Sequence[Any]) -> dict[str, Any]:
        inputs = self.name_inputs(args).values()
        return {name: make(*inputs) for name, make in self.outputs.items()}

    @staticmethod
    def _pack(outputs: Mapping[str, Any]) -> Any:
        results = tuple(outputs.values())
        return results[0] if len(results) == 1 else results or None

    def register(self, name: str) -> Any:
        import torch

        def run(*args: Any) -> Any:
            outputs = self._allocate(args)
            values = self.name_inputs(args) | outputs
            chosen = (values[name] for name in self.parameters)
            self.kernel(*(each.detach() if torch.is_tensor(each) else each for each in chosen))
            return self._pack(outputs)

        op = torch.library.custom_op(name, run, mutates_args=self.mutates, schema=self.schema)
        op.register_fake(lambda *args: self._pack(self._allocate(args)))
        return op


def _like(inputs: Sequence[str], name: str, method: str) -> Callable[..., Any]:
    def allocate(*args: Any) -> Any:
        like = args[inputs.index(name)]
        return getattr(like, method)(like.shape)

    return allocate


def _register_backward(op: Any, name: str, forward: _Operator, kernel: Kernel) -> None:
    tensors = [each for each, type in forward.inputs.items() if type == "Tensor"]
    available = {**forward.inputs, **dict.fromkeys(forward.outputs, "Tensor")}
    available |= {_GRADIENT + each: "Tensor" for each in forward.outputs}
    parameters = _run_time_parameters(kernel)
    _require_known(kernel, parameters, [*available, *(_GRADIENT + each for each in tensors)])
    differentiated = [each for each in tensors if _GRADIENT + each in parameters]
    # Those inputs give the gradients their shapes, even if the kernel does not read them.
    inputs = {k: v for k, v in available.items() if k in parameters or k in differentiated}
    gradients = {_GRADIENT + each: _like([*inputs], each, "new_zeros") for each in differentiated}
    backward_op = _Operator(kernel, inputs, gradients, (), {}).register(f"{name}_backward")

    def setup_context(ctx: Any, inputs: Sequence[Any], output: Any) -> None:
        results = output if isinstance(output, tuple) else (output,)
        values = forward.name_inputs(inputs) | dict(zip(forward.outputs, results, strict=True))
        ctx.scalars = {k: values[k] for k in scalar_names}
        ctx.save_for_backward(*(values[k] for k in tensor_names))

    def backward(ctx: Any, *output_gradients: Any) -> tuple[Any, ...]:
        values = ctx.scalars | dict(zip(tensor_names, ctx.saved_tensors, strict=True))
        values |= zip((_GRADIENT + each for each in forward.outputs), output_gradients, strict=True)
        results = backward_op(*(values[each] for each in inputs))
        found = dict(zip(differentiated, results if len(gradients) > 1 else [results], strict=True))
        for each, is_needed in zip(forward.inputs, ctx.needs_input_grad, strict=False):
            if is_needed and each not in found:
                raise RuntimeError(f"the backward kernel of {name} has no `{_GRADIENT}{each}`")
        return tuple(found.get(each) for each in forward.inputs)[: len(ctx.needs_input_grad)]

    saved = [each for each in inputs if each in forward.inputs or each in forward.outputs]
    tensor_names = [each for each in saved if inputs[each].startswith("Tensor")]
    scalar_names = [each for each in saved if each not in tensor_names]
    op.register_autograd(backward, setup_context=setup_context)


def custom_op(
    name: str,
    kernel: Kernel,
    *,
    outputs: Mapping[str, Output] | None = None,
    mutates: Collection[str] = (),
    backward: Kernel | None = None,
) -> Any:
    """Registers `kernel` as the PyTorch operator `name`, such as "mine::rmsnorm", and returns it.

    The operator allocates and returns the arguments named in `outputs`, and takes the others. Each
    output is like the input that it names, or is what a function of the inputs returns.

    `backward` names its arguments after the kernel's: it may take any of those, and `grad_y` for
    an output `y`; it writes `grad_x`, which starts as zeros, for an input `x`.
    """
    outputs, parameters = outputs or {}, _run_time_parameters(kernel)
    mutates = [mutates] if isinstance(mutates, str) else mutates
    _require_known(kernel, outputs, parameters)
    inputs = {k: _schema_type(kernel, v) for k, v in parameters.items() if k not in outputs}
    tensors = [each for each, type in inputs.items() if type.startswith("Tensor")]
    _require_known(
        kernel, [*mutates, *(v for v in outputs.values() if isinstance(v, str))], tensors
    )
    if not outputs and not mutates:
        raise TypeError("name what the kernel writes, in `outputs` or in `mutates`")
    if backward and mutates:
        raise TypeError("an operator that mutates its inputs cannot have a backward kernel")

    makers = {
        k: _like([*inputs], v, "new_empty") if isinstance(v, str) else v for k, v in outputs.items()
    }
    defaults = {k: v.default for k, v in parameters.items() if v.default is not v.empty}
    forward = _Operator(kernel, inputs, makers, mutates, defaults)
    op = forward.register(name)
    if backward:
        _register_backward(op, name, forward, backward)
    return op
