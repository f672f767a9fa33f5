"""Random inputs, and what counts as the right answer."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .cases import Memref, Sizes, Values

Array = NDArray[Any]

# NumPy has no bf16; `tile-run` takes its bits.
STORAGE: dict[str, type] = {
    "bf16": np.uint16,
    "f16": np.float16,
    "f32": np.float32,
    "i32": np.int32,
}

# Two steps of a narrow type; for f32, room for a sum in another order and approximate roots.
RELATIVE_TOLERANCE = {"bf16": 2.0**-6, "f16": 2.0**-9, "f32": 1e-5, "i32": 0}


def encode(values: Array, dtype: str) -> Array:
    if dtype == "bf16":
        return (values.astype(np.float32).view(np.uint32) >> 16).astype(np.uint16)
    return values.astype(STORAGE[dtype])


def decode(stored: Array, dtype: str) -> Array:
    stored = stored.view(STORAGE[dtype])
    if dtype == "bf16":
        stored = (stored.astype(np.uint32) << 16).view(np.float32)
    return stored.astype(np.float64)


def shape_values(normal: Any, memref: Memref, sizes: Sizes) -> Any:
    """Turns a NumPy or PyTorch array of normal deviates into what `memref` holds."""
    match memref.values:
        case Values.POSITIVE:
            return abs(normal) + 1
        case Values.BINS:
            return abs(normal) * 2**20 % sizes["bins"]
        case Values.DOMINANT:
            normal.reshape(-1)[:: len(normal) + 1] += 2 * len(normal)
    return normal


def make_input(memref: Memref, sizes: Sizes, random: np.random.Generator) -> Array:
    """What a kernel only writes starts as NaN, so that an element that it misses is wrong."""
    shape = memref.extents(sizes)
    if not memref.read:
        return encode(np.full(shape, np.nan), memref.dtype)
    return encode(shape_values(random.standard_normal(shape), memref, sizes), memref.dtype)


def is_close(actual: Any, expected: Any, dtype: str, tolerance: float) -> Any:
    """Compares NumPy or PyTorch arrays by element. NaN is close to nothing."""
    return abs(actual - expected) <= tolerance + RELATIVE_TOLERANCE[dtype] * abs(expected)


def find_mismatch(actual: Array, expected: Array, dtype: str, tolerance: float = 0) -> str | None:
    got, wanted = decode(actual, dtype).ravel(), decode(expected, dtype).ravel()
    wrong = np.flatnonzero(~is_close(got, wanted, dtype, tolerance))
    if not wrong.size:
        return None
    first = wrong[0]
    return (
        f"{wrong.size} of {got.size} elements are wrong; "
        f"element {first} is {got[first]:g}, not {wanted[first]:g}"
    )
