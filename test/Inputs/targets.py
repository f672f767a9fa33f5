"""The targets that execution tests run on. A new row in `TABLE` runs every test on a new target.

Two lit parameters change a run:

    --param targets=sm_90,vulkan    only these, beside the reference
    --param full=1                  every variant of a target in every run, not one of them
"""

import math
import os
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Target:
    name: str
    # A program that names one of these element types does not run here.
    missing_types: tuple[str, ...] = ()
    # Whether --stats counts accesses, sectors and barriers.
    counts_traffic: bool = True
    # Whether a vendor's library computes the math that has no expansion.
    math_library: bool = False
    # Whether f32 and bf16 arithmetic may take a subnormal operand or result for zero.
    flushes_subnormals: bool = False
    # Whether an f16 result that overflows is the largest finite one.
    clips_f16: bool = False
    # Whether `math.fma` rounds its product.
    splits_fma: bool = False
    max_atomic_bits: int = 64
    # A chip for each kind of matrix unit in this target's family.
    matrix_chips: tuple[str, ...] = ()
    # What `tile-compile --emit` makes that no run does.
    final_forms: tuple[str, ...] = ()
    # Whether the engine interprets each instruction, so that large inputs would take too long.
    is_slow: bool = False
    print_log_words: int = 2**18
    max_buffer_bytes: float = math.inf
    # Settings of the engine that must all give the right result: a name, and its environment.
    variants: dict[str, dict[str, str]] = field(default_factory=lambda: {"": {}})
    # What the engine opens in each run. Tests load these just once.
    libraries: tuple[str, ...] = ()


REFERENCE = Target("reference", counts_traffic=False)
TABLE = [
    Target("sm_90", math_library=True, matrix_chips=("sm_80", "sm_90"), final_forms=("cubin",)),
    Target("gfx942", math_library=True, matrix_chips=("gfx90a", "gfx942"), final_forms=("hsaco",)),
    Target("gfx1100", math_library=True, matrix_chips=("gfx1100",), final_forms=("hsaco",)),
    # Lavapipe, under the validation layer: see vulkan.cfg.py.
    Target(
        "vulkan",
        counts_traffic=False,
        math_library=True,
        max_buffer_bytes=2**31 - 256,
        variants={
            f"subgroup size {size}": {"LP_NATIVE_VECTOR_WIDTH": str(32 * size)}
            for size in (4, 8, 16)
        },
        libraries=("libvulkan.so.1", "libvulkan_lvp.so", "libVkLayer_khronos_validation.so"),
    ),
    Target(
        "apple",
        missing_types=("f64",),
        flushes_subnormals=True,
        max_atomic_bits=32,
        matrix_chips=("apple",),
        final_forms=("msl",),
    ),
    Target(
        "ipu2",
        missing_types=("f64",),
        counts_traffic=False,
        flushes_subnormals=True,
        clips_f16=True,
        splits_fma=True,
        is_slow=True,
        print_log_words=2**15,
        max_buffer_bytes=256 * 1024,
    ),
]

FULL = bool(os.environ.get("TILE_TEST_FULL"))


def _pick(names):
    known = [target.name for target in TABLE]
    unknown = set(names) - {REFERENCE.name, *known}
    assert not unknown, f"no target {', '.join(unknown)}; expected some of {', '.join(known)}"
    return [name for name in known if not names or name in names]


COMPILED_TARGETS = _pick(os.environ.get("TILE_TEST_TARGETS", "").replace(",", " ").split())
TARGETS = [REFERENCE.name, *COMPILED_TARGETS]


def describe(name):
    """The row of a target. A chip that has none is taken to lack nothing."""
    return next((target for target in (REFERENCE, *TABLE) if target.name == name), Target(name))


MATRIX_CHIPS = [chip for name in TARGETS for chip in describe(name).matrix_chips]
# For programs that multiply matrices.
DOT_TARGETS = list(dict.fromkeys(TARGETS + MATRIX_CHIPS))


def targets_with(
    *,
    types=(),
    atomic_bits=0,
    buffer_bytes=0,
    counts_traffic=False,
    math_library=False,
    speed=False,
    among=None,
):
    """The names of the targets that have all that a test needs, by default among `TARGETS`."""
    return [
        target.name
        for target in map(describe, TARGETS if among is None else among)
        if set(types).isdisjoint(target.missing_types)
        and atomic_bits <= target.max_atomic_bits
        and buffer_bytes <= target.max_buffer_bytes
        and (target.counts_traffic or not counts_traffic)
        and (target.math_library or not math_library)
        and not (target.is_slow and speed)
    ]


def list_engines(names, every_variant=False):
    """Pairs of a target and a variant. None leaves the choice of one to the run."""
    return [
        (name, variant)
        for name in names
        for variant in (describe(name).variants if FULL or every_variant else [None])
    ]
