"""Compares math ops on the compiled targets with the reference interpreter."""

import numpy as np
from elementwise import DTYPES, apply_ops
from targets import list_engines
from tiletest import COMPILED_TARGETS, describe, from_bf16, targets_with, to_bf16, ulp_distance

COUNT = 1024


def convert(values, element):
    with np.errstate(all="ignore"):
        return to_bf16(values) if element == "bf16" else np.asarray(values).astype(DTYPES[element])


def sample(element, seed=0):
    """Special values, values near one, and arbitrary bits, shuffled."""
    rng = np.random.default_rng(seed)
    dtype = np.dtype(DTYPES[element])
    arbitrary = np.frombuffer(rng.bytes(COUNT // 2 * dtype.itemsize), dtype)
    if element.startswith("i"):
        special = [0, 1, -1, np.iinfo(dtype).min, np.iinfo(dtype).max]
    else:
        special = [0.0, 0.5, 1, 1.5, 2.5, 88.7, 100, 140, 1e-7, 1e-40, 3e38, np.inf, np.nan]
        special += [-value for value in special]
    moderate = rng.normal(0, 3, COUNT // 2 - len(special))
    parts = [convert(special, element), convert(moderate, element), arbitrary]
    return rng.permutation(np.concatenate(parts))


def check(
    ops,
    element,
    x=None,
    y=None,
    *,
    result=None,
    ulps=0,
    atol=0,
    scalars=False,
    targets=COMPILED_TARGETS,
):
    """Each op uses `%x` and `%y`, of type `{T}`, and gives type `{R}`."""
    result = result or element
    x = sample(element) if x is None else x
    y = sample(element, seed=1) if y is None else y
    typed = {op.format(T=f"${element}", R=f"${result}"): result for op in ops}
    operands = {"x": (element, x), "y": (element, y)}
    reference = apply_ops(typed, operands)
    for target, variant in list_engines(targets_with(types=[element, result], among=targets)):
        results = apply_ops(typed, operands, scalars=scalars, target=target, variant=variant)
        for op, actual in results.items():
            expected = reference[op]
            wrong = actual != expected if result[0] == "i" else _differ(actual, expected, ulps)
            if atol:
                wrong &= ~np.isclose(actual, expected, rtol=0, atol=atol)
            wrong &= ~_deviates(describe(target), op, x, y, expected, actual)
            at = np.argmax(wrong)
            assert not wrong.any(), (
                f"{op} on {target} gives {actual[at]!r}, not {expected[at]!r}, "
                f"for {x[at]!r}, {y[at]!r}"
            )


def _deviates(target, op, x, y, expected, actual):
    """Where the target is documented to give another result than IEEE 754."""
    excused = np.full(len(x), target.splits_fma and op.startswith("math.fma"))
    if target.flushes_subnormals:
        # A product that is rounded by itself is flushed in a sum just above the subnormals too.
        limit = np.finfo(np.float32).tiny * (8 if target.splits_fma else 1)
        excused |= _is_below(x, limit) | _is_below(y, limit) | _is_below(expected, limit)
    if target.clips_f16 and expected.dtype == np.float16:
        excused |= np.isinf(expected) & (actual == np.sign(expected) * np.finfo(np.float16).max)
    return excused


def _is_below(values, limit):
    """Only in f32 and bf16, which share their range."""
    values = from_bf16(values) if values.dtype == np.uint16 else values
    if values.dtype != np.float32:
        return np.zeros(values.shape, bool)
    return (values != 0) & (abs(values) < limit)


def _differ(actual, expected, ulps):
    far = ulp_distance(actual, expected) > ulps
    if actual.dtype == np.uint16:
        actual, expected = from_bf16(actual), from_bf16(expected)
    return far | ((expected == 0) & (np.signbit(actual) != np.signbit(expected)))


def unary(names, flags=""):
    return [f"math.{name} %x {flags} : {{T}}" for name in names.split()]


def binary(dialect, names):
    return [f"{dialect}.{name} %x, %y : {{T}}" for name in names.split()]
