#!/usr/bin/env python3
"""Fits the polynomials of tile-expand-math, and prints them as C++.

usage: fit_math.py > lib/Conversion/ExpandMath/Coefficients.inc && make format
"""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float64]

ERF_SPLIT = 0.75
TANH_SPLIT = 0.625


def apply(function: Callable[[float], float], x: Samples) -> Samples:
    return np.array([function(value) for value in x])


def minimise_worst_error(basis: Samples, target: Samples, weight: Samples) -> Samples:
    """Lawson's algorithm: least squares, reweighted towards the largest errors."""
    emphasis = np.ones_like(target)
    for _ in range(500):
        scale = weight * np.sqrt(emphasis)
        solution = np.linalg.lstsq(basis * scale[:, None], target * scale)[0]
        emphasis *= np.abs(basis @ solution - target) * weight
        emphasis = emphasis / emphasis.sum() + 1e-20
    return np.asarray(solution, np.float64)


def fit(x: Samples, target: Samples, weight: Samples, terms: int) -> list[np.float32]:
    """Returns coefficients, highest first. Each is fitted round the rounding of the lower ones."""
    coefficients: list[np.float32] = []
    basis = np.vander(x, terms, increasing=True).astype(np.float64)
    for power in range(terms):
        lowest = np.float32(minimise_worst_error(basis[:, power:], target, weight)[0])
        target = target - float(lowest) * basis[:, power]
        coefficients.insert(0, lowest)
    return coefficients


def print_array(name: str, meaning: str, coefficients: list[np.float32]) -> None:
    values = ", ".join(f"{value:.8e}f" for value in coefficients)
    print(f"\n/// {meaning}\nconstexpr float {name}[] = {{{values}}};")


def main() -> None:
    print("// Written by scripts/fit_math.py. Coefficients come highest power first.\n")
    print(f"constexpr float kErfSplit = {ERF_SPLIT}f;")
    print(f"constexpr float kTanhSplit = {TANH_SPLIT}f;")

    x = np.linspace(1e-3, ERF_SPLIT, 500)
    erf = apply(math.erf, x)
    print_array(
        "kErfSmall",
        "erf(x) = x + x * P(x^2) below the split.",
        fit(x * x, erf / x - 1, x / np.minimum(erf, 0.5), 5),
    )

    # The weight for the error of erf would be erfc. A lower power of it also
    # keeps 1 - erf, which GELU computes, accurate further into the tail.
    x = np.linspace(ERF_SPLIT, 4, 500)
    erfc = apply(math.erfc, x)
    print_array(
        "kErfLarge",
        "erf(x) = 1 - 2^P(x) from the split on.",
        fit(x, np.log2(erfc), erfc**0.9, 6),
    )

    x = np.linspace(1e-2, TANH_SPLIT, 500)
    print_array(
        "kTanhSmall",
        "tanh(x) = x + x * x^2 * P(x^2) below the split.",
        fit(x * x, (np.tanh(x) / x - 1) / x**2, x**3 / np.tanh(x), 4),
    )

    x = np.linspace(-1 / 3, 1 / 3, 500)
    print_array(
        "kLog",
        "log(1 + x) = x + x^2 * P(x) for |x| <= 1/3.",
        fit(x, (np.log1p(x) - x) / x**2, np.abs(x**2 / np.log1p(x)), 8),
    )


if __name__ == "__main__":
    main()
