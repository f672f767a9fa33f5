"""`Tile`, the value that a kernel computes with. Its methods live in the modules beside it."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterator
from typing import Any, NoReturn, TypeAlias

import numpy as np

from mlir_tile import language

from .dtypes import DType, as_dtype
from .ir import Block, builder

Shape = tuple[int, ...]
Axes = int | tuple[int, ...] | None
Number = bool | int | float
Operand: TypeAlias = "Tile | Number | np.generic | np.ndarray[Any, Any]"

_MAX_ELEMENTS = 2**24


def ir_type(dtype: DType, shape: Shape) -> str:
    return f"tensor<{''.join(f'{size}x' for size in shape)}{dtype.ir}>" if shape else dtype.ir


def describe_type(dtype: DType, shape: Shape) -> str:
    return f"{dtype}{list(shape)}" if shape else str(dtype)


def _binary(ufunc: np.ufunc, *, reflected: bool = False) -> Callable[[Tile, Operand], Tile]:
    def method(self: Tile, other: Operand) -> Tile:
        operands = (other, self) if reflected else (self, other)
        return language.overloads.UFUNCS[ufunc](*operands)

    return method


def _unary(ufunc: np.ufunc) -> Callable[[Tile], Tile]:
    def method(self: Tile) -> Tile:
        return language.overloads.UFUNCS[ufunc](self)

    return method


class Tile:
    """A value of a kernel at run time: a small array of fixed shape, or a scalar.

    Tiles never change. `t[i] = v` and `t += v` bind the name `t` to a new one.
    """

    def __init__(self, name: str, dtype: DType, shape: Shape, block: Block | None = None) -> None:
        if min(shape, default=1) < 1 or math.prod(shape) > _MAX_ELEMENTS:
            raise ValueError(f"a tile holds 1 to {_MAX_ELEMENTS} elements, got the shape {shape}")
        self.dtype = dtype
        self.shape = shape
        self._name = name
        self._block = block or builder().block
        self.constant: Number | None = None
        """The value of every element, if it is known."""
        self.terms: dict[str, int] = {name: 1}
        """An integer as a sum of multiples of values, with the constant term under ""."""
        self.spread_from: tuple[Tile, Shape] | None = None
        """The tile that this one repeats, and where its axes went."""
        self.ratio: tuple[Operand, Operand] | None = None
        """The Python integers whose quotient this float approximates."""

    @property
    def ref(self) -> str:
        """The name in the IR."""
        if not self._block.is_open:
            raise ValueError("this value has left the loop or branch that computed it")
        return self._name

    @property
    def type(self) -> str:
        return ir_type(self.dtype, self.shape)

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def __repr__(self) -> str:
        return f"<{describe_type(self.dtype, self.shape)} at run time>"

    __add__, __radd__ = _binary(np.add), _binary(np.add, reflected=True)
    __sub__, __rsub__ = _binary(np.subtract), _binary(np.subtract, reflected=True)
    __mul__, __rmul__ = _binary(np.multiply), _binary(np.multiply, reflected=True)
    __truediv__, __rtruediv__ = _binary(np.divide), _binary(np.divide, reflected=True)
    __floordiv__, __rfloordiv__ = _binary(np.floor_divide), _binary(np.floor_divide, reflected=True)
    __mod__, __rmod__ = _binary(np.remainder), _binary(np.remainder, reflected=True)
    __pow__, __rpow__ = _binary(np.power), _binary(np.power, reflected=True)
    __matmul__, __rmatmul__ = _binary(np.matmul), _binary(np.matmul, reflected=True)
    __and__, __rand__ = _binary(np.bitwise_and), _binary(np.bitwise_and, reflected=True)
    __or__, __ror__ = _binary(np.bitwise_or), _binary(np.bitwise_or, reflected=True)
    __xor__, __rxor__ = _binary(np.bitwise_xor), _binary(np.bitwise_xor, reflected=True)
    __lshift__, __rlshift__ = _binary(np.left_shift), _binary(np.left_shift, reflected=True)
    __rshift__, __rrshift__ = _binary(np.right_shift), _binary(np.right_shift, reflected=True)
    __lt__, __le__ = _binary(np.less), _binary(np.less_equal)
    __gt__, __ge__ = _binary(np.greater), _binary(np.greater_equal)
    __eq__, __ne__ = _binary(np.equal), _binary(np.not_equal)  # type: ignore[assignment]
    __neg__, __pos__ = _unary(np.negative), _unary(np.positive)
    __abs__, __invert__ = _unary(np.absolute), _unary(np.invert)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *args: Any, **kwargs: Any) -> Any:
        return language.overloads.call_ufunc(ufunc, method, args, kwargs)

    def __array_function__(self, function: Any, types: Any, args: Any, kwargs: Any) -> Any:
        return language.overloads.call_function(function, args, kwargs)

    def __array__(self, *args: Any, **kwargs: Any) -> NoReturn:
        refuse_run_time(self, "an element of a NumPy array")

    def __hash__(self) -> NoReturn:
        refuse_run_time(self, "a key")

    def __bool__(self) -> NoReturn:
        refuse_run_time(self, "this condition")

    def __float__(self) -> NoReturn:
        refuse_run_time(self, "this number")

    def __index__(self) -> int:
        return static_int(self, "this integer")

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("a scalar has no length")
        return self.shape[0]

    def __iter__(self) -> Iterator[Tile]:
        return (self[row] for row in range(len(self)))

    def __getitem__(self, key: Any) -> Tile:
        return language.shapes.take_part(self, key)

    def __setitem__(self, key: Any, value: Operand) -> None:
        raise TypeError("only a tile that is a variable of its own can be assigned to in part")

    def padded(self, value: Operand) -> language.shapes.PaddedTile:
        """For indexing: what lies outside the tile reads as `value`, not as zero."""
        return language.shapes.PaddedTile(self, value)

    def astype(self, dtype: Any) -> Tile:
        return language.conversion.convert(self, as_dtype(dtype))

    def view(self, dtype: Any) -> Tile:
        """The same bits as another type of the same width."""
        return language.conversion.reinterpret(self, as_dtype(dtype))

    def copy(self) -> Tile:
        return self

    def clip(self, min: Operand | None = None, max: Operand | None = None) -> Tile:
        return language.functions.clip(self, min, max)

    @property
    def T(self) -> Tile:
        return self.transpose()

    @property
    def mT(self) -> Tile:
        return self.swapaxes(-1, -2)

    def transpose(self, *axes: Any) -> Tile:
        return language.shapes.transpose(self, language.shapes.unpack(axes) or None)

    def swapaxes(self, first: int, second: int) -> Tile:
        axes = list(range(self.ndim))
        axes[first], axes[second] = axes[second], axes[first]
        return self.transpose(axes)

    def reshape(self, *shape: Any) -> Tile:
        return language.shapes.reshape(self, language.shapes.unpack(shape))

    def ravel(self) -> Tile:
        return self.reshape(-1)

    def squeeze(self, axis: Axes = None) -> Tile:
        return self.reshape(np.broadcast_to(0, self.shape).squeeze(axis).shape)

    def sum(self, axis: Axes = None, dtype: Any = None, *, keepdims: bool = False) -> Tile:
        return language.reductions.reduce_ufunc(np.add, self, axis, dtype, keepdims)

    def prod(self, axis: Axes = None, dtype: Any = None, *, keepdims: bool = False) -> Tile:
        return language.reductions.reduce_ufunc(np.multiply, self, axis, dtype, keepdims)

    def max(self, axis: Axes = None, *, keepdims: bool = False) -> Tile:
        return language.reductions.reduce_ufunc(np.maximum, self, axis, None, keepdims)

    def min(self, axis: Axes = None, *, keepdims: bool = False) -> Tile:
        return language.reductions.reduce_ufunc(np.minimum, self, axis, None, keepdims)

    def any(self, axis: Axes = None, *, keepdims: bool = False) -> Tile:
        return language.reductions.reduce_ufunc(np.logical_or, self, axis, None, keepdims)

    def all(self, axis: Axes = None, *, keepdims: bool = False) -> Tile:
        return language.reductions.reduce_ufunc(np.logical_and, self, axis, None, keepdims)

    def mean(self, axis: Axes = None, dtype: Any = None, *, keepdims: bool = False) -> Tile:
        return language.reductions.mean(self, axis, dtype, keepdims)

    def var(self, axis: Axes = None, *, ddof: int = 0, keepdims: bool = False) -> Tile:
        return language.reductions.variance(self, axis, ddof, keepdims)

    def std(self, axis: Axes = None, *, ddof: int = 0, keepdims: bool = False) -> Tile:
        return language.functions.sqrt(self.var(axis, ddof=ddof, keepdims=keepdims))

    def argmax(self, axis: int | None = None, *, keepdims: bool = False) -> Tile:
        return language.reductions.find_extreme(operator.gt, self, axis, keepdims)

    def argmin(self, axis: int | None = None, *, keepdims: bool = False) -> Tile:
        return language.reductions.find_extreme(operator.lt, self, axis, keepdims)

    def cumsum(self, axis: int | None = None, dtype: Any = None) -> Tile:
        return language.reductions.scan_ufunc(np.add, self, axis, dtype)

    def cumprod(self, axis: int | None = None, dtype: Any = None) -> Tile:
        return language.reductions.scan_ufunc(np.multiply, self, axis, dtype)


def compute(text: str, dtype: DType, shape: Shape = ()) -> Tile:
    """The result of an op without side effects."""
    if shape:
        builder().require_device("tiles exist")
    return Tile(builder().emit_pure(text), dtype, shape)


def refuse_run_time(value: Tile, subject: str) -> NoReturn:
    """Reports a run-time value where a constant is needed.

    If it depends on sizes of arguments, the kernel is translated again with those as constants.
    """
    for name in value.terms:
        builder().wanted_sizes |= builder().sizes_behind.get(name, frozenset())
    raise TypeError(
        f"{subject} must be known at compile time, but is {describe_type(value.dtype, value.shape)}"
        " at run time; make it a keyword-only argument, or unroll(...) the loop that changes it"
    )


def simplify(value: Any) -> Any:
    """A Python integer for a scalar whose run-time terms cancel, as in `(i + 8) - i`."""
    if isinstance(value, Tile) and value.dtype.is_integer and not value.shape:
        return value.terms.get("", 0) if value.terms.keys() <= {""} else value
    return int(value) if isinstance(value, np.integer) else value


def static_int(value: Any, subject: str) -> int:
    value = simplify(value)
    if isinstance(value, Tile):
        refuse_run_time(value, subject)
    if not isinstance(value, int):
        raise TypeError(f"{subject} must be an integer, got {value!r}")
    return int(value)


def static_shape(shape: Any) -> Shape:
    sizes = shape if isinstance(shape, tuple | list) else (shape,)
    return tuple(static_int(size, "the size of a tile") for size in sizes)
