# RUN: %python %s
# Transposes, reshapes, slices, updates and concatenations.
import numpy as np
from packed import Cases

rng = np.random.default_rng(0)
cases = Cases()


def numbered(shape, dtype="i4"):
    """Tells the elements apart as far as the type can."""
    values = np.arange(1, 1 + np.prod(shape)).reshape(shape)
    return rng.random(shape) < 0.5 if dtype == "?" else values.astype(dtype)


for shape, permutation, reshaped, dtype, threads in (
    ((32, 32), (1, 0), (4, 256), "f4", 128),
    ((7, 45), (1, 0), (21, 15), "f2", 96),
    ((3, 10, 6), (2, 0, 1), (180,), "i4", 64),
    ((2, 1, 8, 4), (3, 2, 1, 0), (1, 64, 1), "f4", 32),
    ((5, 13), (1, 0), (13, 5), "?", None),
    ((16, 24), (1, 0), (2, 6, 32), "i1", 64),
    ((9, 11), (1, 0), (3, 3, 11), "f8", 1),
):
    x = numbered(shape, dtype)
    t = x.transpose(permutation)
    cases.add(
        f"""%t = tile.transpose %x {list(permutation)} : !x -> !t
            %r = tile.reshape %x : !x -> !r
            %both = tile.reshape %t : !t -> !r""",
        {"t": t, "r": x.reshape(reshaped), "both": t.reshape(reshaped)},
        x=x,
        threads=threads,
    )

# A tile meets its own transpose, and a tile made of an iota needs no memory.
x = numbered((24, 24))
cases.add(
    """%t = tile.transpose %x [1, 0] : !x -> !x
       %r = arith.subi %x, %t : !x
       %n = tile.iota : tensor<576xi32>
       %grid = tile.reshape %n : tensor<576xi32> -> !x
       %flipped = tile.transpose %grid [1, 0] : !x -> !x""",
    {"r": x - x.T, "flipped": x.T - 1},
    x=x,
    threads=64,
)


def pair_up(whole, shape, offsets, strides):
    """The positions in the part and in the whole of each element that lies in both."""
    for at in np.ndindex(*shape):
        steps = [0] * (whole.ndim - len(shape)) + [a * s for a, s in zip(at, strides, strict=True)]
        place = tuple(offset + step for offset, step in zip(offsets, steps, strict=True))
        if all(0 <= i < size for i, size in zip(place, whole.shape, strict=True)):
            yield at, place


# Each part is taken and replaced at constant offsets, and at the same ones at run time.
for whole, shape, offsets, strides, dtype, threads in (
    ((100,), (), (77,), (), "f4", 64),
    ((16, 16), (16,), (5, 0), (1,), "f4", 32),
    ((16, 16), (16, 1), (0, 11), (1, 1), "f4", 32),
    ((16, 64), (16, 32), (0, 1), (1, 2), "f2", 128),
    ((9, 21), (6, 10), (-2, 4), (2, 3), "i4", 96),
    ((3, 5, 7), (4, 9), (2, 2, -1), (1, 1), "i4", 33),
    ((1024,), (512,), (512,), (1,), "f4", 128),
    ((10,), (40,), (-15,), (1,), "?", None),
    ((4, 8), (4, 8), (2**32, 0), (1, 1), "i8", None),
    ((70,), (4,), (2**63 - 2,), (2**24,), "i8", None),
):
    x = numbered(whole, dtype)
    part = numbered(shape, dtype) if dtype == "?" else -numbered(shape, dtype)
    pad = x.dtype.type(-7)
    taken, padded, updated = np.zeros(shape, dtype), np.full(shape, pad), x.copy()
    for at, place in pair_up(x, shape, offsets, strides):
        taken[at], padded[at], updated[place] = x[place], x[place], part[at]
    fixed, given = (", ".join(f"%{name}{n}" for n in range(x.ndim)) for name in ("fixed", "given"))
    steps = f"strides {list(strides)}" if set(strides) - {1} else ""
    cases.add(
        "".join(f"%fixed{n} = arith.constant {at} : index\n" for n, at in enumerate(offsets))
        + f"""%taken = tile.slice %x[{fixed}] {steps} : !x -> !part
              %padded = tile.slice %x[{given}] {steps} pad %pad : !x -> !part
              %updated = tile.update %part, %x[{fixed}] {steps} : !part, !x
              %moved = tile.update %part, %x[{given}] {steps} : !part, !x""",
        {"taken": taken, "padded": padded, "updated": updated, "moved": updated},
        **{f"given{n}": offset for n, offset in enumerate(offsets)},
        **{"x": x, "part": part, "pad": pad},
        threads=threads,
    )

for shapes, axis, dtype, threads in (
    (((128,), (128,)), 0, "f4", 64),
    (((3, 8), (1, 8), (13, 8)), 0, "i4", 96),
    (((2, 5, 3), (2, 20, 3)), 1, "f2", 32),
    (((6, 1), (6, 32), (6, 2)), 1, "i1", 128),
):
    parts = {f"x{n}": numbered(shape, dtype) * (2 * n - 1) for n, shape in enumerate(shapes)}
    cases.add(
        f"""%r = tile.concatenate {", ".join(f"%{name}" for name in parts)} axis {axis}
                : {", ".join(f"!{name}" for name in parts)} -> !r""",
        {"r": np.concatenate(list(parts.values()), axis)},
        **parts,
        threads=threads,
    )

# A loop carries a tile that each trip transposes, and whose row it moves; a branch rotates it.
x = numbered((12, 12))
carried = x.copy()
for trip in range(5):
    carried = carried.T.copy()
    carried[trip + 1] = carried[trip]
    if trip % 2:
        carried = np.roll(carried, -1, 0)
cases.add(
    """%r = scf.for %trip = %c0 to %trips step %c1 iter_args(%a = %x) -> !x {
         %t = tile.transpose %a [1, 0] : !x -> !x
         %row = tile.slice %t[%trip, %c0] : !x -> tensor<12xi32>
         %next = arith.addi %trip, %c1 : index
         %u = tile.update %row, %t[%next, %c0] : tensor<12xi32>, !x
         %odd = arith.index_cast %trip : index to i1
         %b = scf.if %odd -> !x {
           %head = tile.slice %u[%c0, %c0] : !x -> tensor<1x12xi32>
           %tail = tile.slice %u[%c1, %c0] : !x -> tensor<11x12xi32>
           %rotated = tile.concatenate %tail, %head axis 0 : tensor<11x12xi32>, tensor<1x12xi32> -> !x
           scf.yield %rotated : !x
         } else {
           scf.yield %u : !x
         }
         scf.yield %b : !x
       }""",
    {"r": carried},
    x=x,
    trips=5,
    threads=64,
)

cases.check()
