"""`@kernel`: a Python function that is compiled for its arguments when it is called."""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import inspect
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Integral
from types import FunctionType
from typing import Any, Self, overload

import numpy as np

from . import compiler
from ._producers import classify
from .arrays import ArrayInfo, describe
from .compiler import Module
from .language.dtypes import ArrayType, DType, as_dtype, bool_, find_dtype, index, u64
from .language.functions import APPROXIMATE, check_fastmath
from .language.guards import Guards, snapshot
from .language.interpreter import Inlined
from .language.source import find_definition
from .language.translation import Request, Translation, float_type_for, translate
from .module import Dispatcher, Entry
from .tuning import ParamValue

_Parameter = inspect.Parameter


@dataclass(frozen=True)
class Settings:
    """What `Kernel.using` can change."""

    target: str | None = None
    emulate: bool = False
    options: str = ""
    threads: int | None = None
    constants: Mapping[str, Any] = field(default_factory=dict)
    params: Mapping[str, ParamValue] = field(default_factory=dict)
    read_only: frozenset[str] = frozenset()


def read_annotation(function: FunctionType, name: str) -> Any:
    """None if there is none, or if it names something that only a type checker knows."""
    annotation = function.__annotations__.get(name)
    if isinstance(annotation, str):
        try:
            annotation = eval(annotation, function.__globals__)
        except (NameError, AttributeError):
            return None
    is_python_type = any(annotation is each for each in (bool, int, float))
    return annotation if is_python_type else find_dtype(annotation) or annotation


def _type_of_array(name: str, info: ArrayInfo, declared: Any) -> ArrayType:
    """Sizes stay run-time values. Of strides, only what makes accesses wide is specialised."""
    dtype, rank = as_dtype(info.dtype), len(info.shape)
    shape: tuple[int | None, ...] = (None,) * rank
    if isinstance(declared, ArrayType):
        shape = declared.shape
        fits = len(shape) == rank and all(
            a in (None, b) for a, b in zip(shape, info.shape, strict=True)
        )
        if dtype is not declared.dtype or not fits:
            error = ValueError if dtype is declared.dtype else TypeError
            raise error(f"`{name}` must be {declared}, got {ArrayType(dtype, tuple(info.shape))}")
    if info.is_contiguous:
        return ArrayType(dtype, shape)
    return ArrayType(dtype, shape, (None,) * (rank - 1) + (1 if info.strides[-1] == 1 else None,))


def _type_of_argument(name: str, value: Any, declared: Any) -> ArrayType | DType | type | None:
    """`float` stands for the kernel's type of Python floats, and None for a constant."""
    if isinstance(value, ArrayType | DType):
        return value
    is_number = classify(type(value)) in (bool, int, float)
    wants_number = isinstance(declared, DType) or declared in (bool, int, float)
    if not is_number and (info := describe(value)) is not None:
        if wants_number:
            raise TypeError(f"`{name}` must be a number, got an array")
        return _type_of_array(name, info, declared)
    if isinstance(declared, ArrayType) and value is not None:
        raise TypeError(f"`{name}` must be {declared}, got {type(value).__name__}")
    return _type_of_number(name, value, declared) if is_number else None


def _type_of_number(name: str, value: Any, declared: Any) -> DType | type:
    kind = classify(type(value))
    if not isinstance(declared, DType):
        if declared is float or declared is int or declared is bool:
            kind = declared
        elif isinstance(value, np.generic) and not isinstance(value, float):
            return as_dtype(value.dtype)
        elif kind is int and value > index.max:
            return u64
        if kind is float:
            return float
        return _check_range(name, value, bool_ if kind is bool else index)
    return _check_range(name, value, declared)


def _check_range(name: str, value: Any, dtype: DType) -> DType:
    """An entry would take either range of a width, since the IR's integers have no sign."""
    is_integer = dtype.is_integer and isinstance(value, Integral)
    if is_integer and not dtype.min <= int(value) <= dtype.max:
        raise ValueError(f"`{name}` must be {dtype}, which cannot hold {value}")
    return dtype


@dataclass(frozen=True)
class Call:
    """The arguments of one call, by name."""

    values: dict[str, Any]
    positions: dict[str, int]
    """Where each given one stands in `(*args, *kwargs.values())`."""


class _Launcher(Dispatcher):
    def __init__(self, kernel: Kernel) -> None:
        super().__init__(kernel.constant_names)
        self._kernel = kernel

    def _specialize(self, *args: Any, **kwargs: Any) -> tuple[Entry, Sequence[int], Sequence[Any]]:
        call = self._kernel.bind(args, kwargs)
        settings = self._kernel.settings_for(call)
        names = self._kernel.request(call, settings).types
        defaults = [name for name in names if name not in call.positions]
        first = len(args) + len(kwargs)
        positions = call.positions | {name: first + at for at, name in enumerate(defaults)}
        entry = self._kernel.entry(call, settings)
        return entry, [positions[name] for name in names], [call.values[name] for name in defaults]


class Kernel(Inlined):
    """What `@kernel` returns. Calling it compiles what is needed, and runs it in place."""

    _guards: Guards
    _translations: dict[Hashable, list[Translation]]
    _modules: dict[Hashable, Module]
    _launcher: _Launcher

    def __init__(
        self, function: FunctionType, settings: Settings, fastmath: tuple[str, ...] = ()
    ) -> None:
        functools.update_wrapper(self, function)
        super().__init__(function, fastmath)
        self.settings = settings
        self._reset()

    def _reset(self) -> None:
        self.signature = inspect.signature(self.function, follow_wrapped=False)
        parameters = self.signature.parameters.values()
        for each in parameters:
            if each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD) or each.name == "stream":
                raise TypeError(f"a kernel cannot have the parameter `{each}`")
        self.constant_names = [each.name for each in parameters if each.kind is each.KEYWORD_ONLY]
        # In one step, so that no other thread pairs new guards with stale code.
        vars(self).update(
            _guards=Guards(), _translations={}, _modules={}, _launcher=_Launcher(self)
        )

    def __repr__(self) -> str:
        return f"<kernel {self.function.__qualname__}>"

    def __reduce__(self) -> str:
        """Copied and pickled by name, as a function is."""
        return self.function.__qualname__

    def keywords_when_inlined(self) -> Mapping[str, Any]:
        if self.settings.params:
            raise TypeError("an inlined kernel cannot have params of its own; set the caller's")
        return self.settings.constants

    def __call__(self, *args: Any, **kwargs: Any) -> None:
        if not self._guards.hold():
            self._reset()
        self._launcher(*args, **kwargs)

    def using(
        self,
        *,
        target: str | None = None,
        emulate: bool | None = None,
        options: str | None = None,
        threads: int | None = None,
        constants: Mapping[str, Any] | None = None,
        params: Mapping[str, ParamValue] | None = None,
    ) -> Self:
        """The same kernel with other settings.

        `threads` applies to every launch; `constants` and `params` replace defaults.
        """
        for name in constants or ():
            if name not in self.constant_names:
                raise TypeError(f"{self.function.__name__} has no keyword-only argument `{name}`")
        changes: dict[str, Any] = dict(
            target=target, emulate=emulate, options=options, threads=threads
        )
        return self.with_settings(
            constants={**self.settings.constants, **(constants or {})},
            params={**self.settings.params, **(params or {})},
            **{name: value for name, value in changes.items() if value is not None},
        )

    def with_settings(self, **changes: Any) -> Self:
        other = object.__new__(type(self))
        vars(other).update(vars(self), settings=dataclasses.replace(self.settings, **changes))
        other._reset()
        return other

    def ir(self, *args: Any, **kwargs: Any) -> str:
        """The tile IR for these arguments. Types, such as `f16[:, 64]` and `f32`, may stand in."""
        call = self._bind_types(args, kwargs)
        return self.translation(call, self.settings_for(call)).text

    def compile(self, *args: Any, **kwargs: Any) -> Module:
        """The module of `ir(...)`, with its stages, remarks and report."""
        call = self._bind_types(args, kwargs)
        settings = self.settings_for(call)
        return self._module(self.translation(call, settings), settings)

    def _bind_types(self, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Call:
        """Annotations that are types stand in for omitted arguments."""
        if not self._guards.hold():
            self._reset()
        given = self.signature.bind_partial(*args, **kwargs).arguments
        declared = {
            name: read_annotation(self.function, name) for name in self.signature.parameters
        }
        samples = {
            name: type if isinstance(type, ArrayType | DType) else type()
            for name, type in declared.items()
            if name not in (*given, *self.constant_names)
            and (isinstance(type, ArrayType | DType) or type in (bool, int, float))
        }
        return self.bind(args, {**samples, **kwargs})

    def bind(self, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Call:
        given = [*args, *kwargs.values()]
        keywords = {name: len(args) + at for at, name in enumerate(kwargs)}
        try:
            positions = self.signature.bind_partial(*range(len(args)), **keywords).arguments
        except TypeError as error:
            raise TypeError(f"{self.function.__name__}(): {error}") from None
        values = {name: each.default for name, each in self.signature.parameters.items()}
        return Call(values | {name: given[at] for name, at in positions.items()}, dict(positions))

    def is_complete(self, call: Call) -> bool:
        """Whether every argument is given or has a default."""
        values = call.values | dict(self.settings.constants)
        return all(value is not _Parameter.empty for value in values.values())

    def settings_for(self, call: Call) -> Settings:
        return self.settings

    def request(self, call: Call, settings: Settings) -> Request:
        types: dict[str, Any] = {}
        constants, sizes = {}, {}
        for name, value in call.values.items():
            if name not in call.positions:
                value = settings.constants.get(name, value)
            if value is _Parameter.empty:
                raise TypeError(f"{self.function.__name__}(): the argument `{name}` is missing")
            declared = read_annotation(self.function, name)
            type = None if name in self.constant_names else _type_of_argument(name, value, declared)
            if type is None:
                constants[name] = _check_constant(name, value)
                continue
            types[name] = type
            if isinstance(type, ArrayType) and (info := describe(value)) is not None:
                sizes.update({(name, axis): size for axis, size in enumerate(info.shape)})
        float_type = float_type_for(type for type in types.values() if type is not float)
        types = {name: float_type if type is float else type for name, type in types.items()}
        return Request(
            self.function,
            types,
            constants,
            sizes,
            float_type,
            self.fastmath,
            settings.threads,
            settings.read_only,
        )

    def translation(self, call: Call, settings: Settings) -> Translation:
        request = self.request(call, settings)
        constants = tuple((name, snapshot(value)) for name, value in request.constants.items())
        key = tuple(request.types.items()), constants, request.threads
        known = self._translations.setdefault(key, [])
        for translation in known:
            if translation.fixed_sizes.items() <= request.sizes.items():
                return translation
        known.append(translation := translate(request, self._guards))
        return translation

    def entry(self, call: Call, settings: Settings) -> Entry:
        translation = self.translation(call, settings)
        return self._module(translation, settings)[translation.entry]

    def _module(self, translation: Translation, settings: Settings) -> Module:
        for name in settings.params.keys() - translation.params:
            known = ", ".join(sorted(translation.params)) or "none"
            raise ValueError(f"unknown param '{name}'; {self.function.__name__} has {known}")
        key = translation.text, tuple(settings.params.items())
        if key not in self._modules:
            self._modules[key] = compiler.compile(
                translation.text,
                settings.target,
                name=f"<{translation.entry}>",
                options=settings.options,
                emulate=settings.emulate,
                params=settings.params,
            )
        return self._modules[key]


def _check_constant(name: str, value: Any) -> Any:
    if isinstance(value, list):
        raise TypeError(f"`{name}` is a list; pass an array, or a tuple of constants")
    items = value if isinstance(value, tuple) else [value]
    if any(not isinstance(item, np.generic) and describe(item) is not None for item in items):
        raise TypeError(f"`{name}` is a compile-time constant, so it cannot be or hold an array")
    return value


@overload
def kernel(function: Callable[..., None], /) -> Kernel: ...


@overload
def kernel(
    *,
    target: str | None = None,
    emulate: bool = False,
    options: str = "",
    fastmath: bool | Sequence[str] = False,
) -> Callable[[Callable[..., None]], Kernel]: ...


def kernel(
    function: Callable[..., None] | None = None,
    /,
    *,
    target: str | None = None,
    emulate: bool = False,
    options: str = "",
    fastmath: bool | Sequence[str] = False,
) -> Any:
    """Makes a function a kernel. Its keyword-only arguments are compile-time constants.

    `target`, `emulate` and `options` are those of `compile`. With `fastmath`, functions and
    division may approximate; a sequence names the flags.
    """
    flags = APPROXIMATE * fastmath if isinstance(fastmath, bool) else check_fastmath((*fastmath,))

    def decorate(function: Callable[..., None]) -> Kernel:
        if not isinstance(function, FunctionType):
            raise TypeError(f"@kernel applies to a function, got {function!r}")
        # Read the source now, while the file still holds it. A failure is reported by the call.
        with contextlib.suppress(OSError):
            find_definition(function)
        return Kernel(function, Settings(target, emulate, options), flags)

    return decorate if function is None else decorate(function)
