# RUN: %python %s
# Gathers, scatters, and block accesses under a mask.
import numpy as np
from packed import Cases, Memory
from tiletest import Program, to_bf16

rng = np.random.default_rng(0)
cases = Cases()


def find(memory, indices, mask=True):
    """Which elements take part, and their places."""
    *indices, live = np.broadcast_arrays(*(np.asarray(i, "i8") for i in indices), mask)
    for index, size in zip(indices, memory.shape, strict=True):
        live = live & (index >= 0) & (index < size)
    return live, tuple(index[live] for index in indices)


def gather(memory, indices, mask=True, pad=0):
    live, places = find(memory, indices, mask)
    value = np.full(live.shape, pad, memory.dtype)
    value[live] = memory[places]
    return value


def scatter(value, memory, indices, mask=True):
    live, places = find(memory, indices, mask)
    result = memory.copy()
    result[places] = value[live]
    return result


def numbers(shape, dtype):
    values = rng.integers(0 if dtype == "?" else 1, 2 if dtype == "?" else 100, shape)
    return to_bf16(values) if dtype == "u2" else values.astype(dtype)


# Indices are signed and checked at both ends, whatever their width.
for dtype, index, shape, threads in (
    ("f4", "i4", (128,), 128),
    ("i4", "i4", (3, 5, 7), 64),
    ("f2", "i2", (9, 33), 96),
    ("u2", "i4", (1,), 128),
    ("i1", "i1", (70,), 32),
    ("?", "i4", (50,), None),
    ("f8", "i8", (300,), 33),
):
    size = np.prod(shape)
    i = (rng.permutation(size) - size // 5).astype(index).reshape(shape)
    i.flat[1:3] = np.iinfo(index).min, np.iinfo(index).max
    m, out = numbers((2, size * 3 // 5 + 1), dtype)
    v, k, p = numbers(shape, dtype), rng.random(shape) < 0.7, numbers(1, dtype)[0]
    cases.add(
        """%plain = tile.gather %m[%i] : !m[!i] -> !v
           %masked = tile.gather %m[%i] mask %k pad %p : !m[!i] -> !v
           tile.scatter %v, %out[%i] mask %k : !v, !out[!i]""",
        {
            "plain": gather(m, [i]),
            "masked": gather(m, [i], k, p),
            "out": scatter(v, out, [i], k),
        },
        **{"m": Memory(m), "out": Memory(out), "i": i, "v": v, "k": k, "p": p},
        threads=threads,
    )

# Each dimension is checked by itself, and a scalar index serves every element.
m = numbers((6, 9), "f4")
i, j = rng.integers(-2, 12, (2, 4, 20)).astype("i4")
cases.add(
    """%both = tile.gather %m[%i, %j] : !m[!i, !j] -> !both
       %row = tile.gather %m[%four, %j] : !m[index, !j] -> !row
       %nowhere = tile.gather %m[%i, %nine] : !m[!i, index] -> !nowhere
       %same = tile.gather %m[%four, %c1] : !m[index, index] -> !same
       %one = tile.gather %m[%four, %four] mask %yes : !m[index, index] -> f32
       %none = tile.gather %m[%four, %four] mask %no pad %one : !m[index, index] -> f32
       tile.scatter %one, %m[%c0, %four] mask %yes : f32, !m[index, index]
       tile.scatter %one, %m[%c1, %four] mask %no : f32, !m[index, index]""",
    {
        "both": gather(m, [i, j]),
        "row": gather(m, [4, j]),
        "nowhere": np.zeros((4, 20), "f4"),
        "same": np.full(5, m[4, 1]),
        "one": m[4, 4],
        "none": m[4, 4],
        "m": scatter(m[4:5, 4], m, [[0], [4]]),
    },
    **{"m": Memory(m), "i": i, "j": j, "four": 4, "nine": 9, "yes": np.True_, "no": np.False_},
    threads=64,
)

# Indices that count up are neighbours only until they wrap, leave the memref or are masked.
m, k = numbers(250, "f4"), rng.random(256) < 0.8
for start in (-3, 8):
    i = start + np.arange(256)
    cases.add(
        """%n = tile.iota : tensor<256xindex>
           %starts = tile.broadcast %start : index -> tensor<256xindex>
           %i = arith.addi %starts, %n : tensor<256xindex>
           %narrow = arith.index_cast %i : tensor<256xindex> to tensor<256xi8>
           %r = tile.gather %m[%i] : !m[tensor<256xindex>] -> !r
           %wrapped = tile.gather %m[%narrow] : !m[tensor<256xi8>] -> !r
           tile.scatter %r, %out[%i] mask %k : !r, !out[tensor<256xindex>]""",
        {
            "r": gather(m, [i]),
            "wrapped": gather(m, [i.astype("i1")]),
            "out": scatter(gather(m, [i]), -m, [i], k),
        },
        **{"m": Memory(m), "out": Memory(-m), "k": k, "start": start},
        threads=64,
    )

# Of elements that name one place, one is kept whole.
i = rng.integers(0, 5, 200).astype("i4")
cases.add(
    """tile.scatter %v, %m[%i] : !v, !m[!i]
       %kept = tile.gather %m[%i] : !m[!i] -> !v
       %low = arith.constant dense<7> : !v
       %bin = arith.andi %kept, %low : !v
       %zeros = arith.constant dense<0> : !v
       tile.scatter %zeros, %m[%i] : !v, !m[!i]""",
    {"bin": i, "m": np.zeros(5, "i4")},
    **{"m": Memory(np.full(5, -1, "i4")), "i": i, "v": i + 8 * np.arange(200, dtype="i4")},
    threads=128,
)

# A permutation in place, trip after trip: each thread writes what others have still to read.
m, i = numbers(150, "i4"), rng.permutation(150).astype("i4")
cases.add(
    """scf.for %trip = %c0 to %trips step %c1 {
         %t = tile.gather %m[%i] : !m[!i] -> !i
         tile.store %t, %m[%c0] : !i, !m
       }""",
    {"m": m[i][i][i]},
    **{"m": Memory(m), "i": i, "trips": 3},
    threads=96,
)

for dtype, shape, row, column in (("f4", (5, 12), -1, 4), ("f2", (37,), 2, -3)):
    m, v, k = numbers((6, 14), dtype), numbers(shape, dtype), rng.random(shape) < 0.5
    rows, columns = np.indices((1, *shape)[-2:]).reshape(2, *shape)
    places = [row + rows, column + columns]
    cases.add(
        """%r = tile.masked_load %m[%row, %column] mask %k pad %p : !m -> !v
           tile.masked_store %v, %m[%row, %column] mask %k : !v, !m
           %s = tile.masked_load %m[%c0, %c0] mask %no pad %p : !m -> !p
           tile.masked_store %s, %m[%c0, %c0] mask %no : !p, !m""",
        {"r": gather(m, places, k, -7), "m": scatter(v, m, places, k), "s": m.dtype.type(-7)},
        **{"m": Memory(m), "v": v, "k": k, "p": m.dtype.type(-7), "no": np.False_},
        row=row,
        column=column,
    )

cases.check()

# All threads store to one place, and some a second time, under a guard that LLVM could remove.
# Linking a math library runs more of its passes.
same_place = Program("""
func.func @f(%m: memref<4xf16>, %v: f16) {
  %c1 = arith.constant 1 : index
  tile.launch (%i) in (%c1) {
    %angle = math.atan %v : f16
    %t = tile.broadcast %angle : f16 -> tensor<7x8xf16>
    tile.scatter %t, %m[%c1] : tensor<7x8xf16>, memref<4xf16>[index]
  }
  return
}""")
for result in same_place.run_everywhere(np.zeros(4, "f2"), 1.0):
    result.expect(0, [0, np.pi / 4, 0, 0], ulps=1)
