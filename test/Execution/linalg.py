# RUN: %python %s
"""Linalg input against NumPy.

The conversion is the same for all targets, and Examples/linalg.py runs on each. So every case here
runs on the reference interpreter and on one compiled target, in turn.
"""

import itertools

import numpy as np
from tiletest import COMPILED_TARGETS, Program, targets_with

random = np.random.default_rng(3)
turns = itertools.count()


def numbers(*shape, dtype=np.float32):
    """Their sums are exact in any order."""
    return random.integers(-8, 9, shape).astype(dtype)


def check(source, arguments, expected, launches=None, options="", **tolerance):
    program = Program(source)
    able = targets_with(types=program.types, among=COMPILED_TARGETS)
    compiled = [able[next(turns) % len(able)]] if able else []
    for target in ["reference", *compiled]:
        counts = target == "reference" and launches is not None
        result = program.run(*arguments, target=target, options=options, stats=counts)
        for number, values in expected.items():
            result.expect(number, values, **tolerance)
        assert not counts or result.stats["launches"] == launches, result.stats


def generic(maps, loops, operands, body):
    """`maps` is as "i, j; j; i", and `loops` as "i:p, j:r"."""
    names = ", ".join(loop.split(":")[0] for loop in loops.split(", ") if loop)
    kinds = [
        '"parallel"' if loop[-1] == "p" else '"reduction"' for loop in loops.split(", ") if loop
    ]
    spelled = ", ".join(f"affine_map<({names}) -> ({part})>" for part in maps.split(";"))
    return f"""linalg.generic {{indexing_maps = [{spelled}], iterator_types = [{", ".join(kinds)}]}}
        {operands} {{ {body} }}"""


TYPES = """
!m = memref<?x?xf32>
!v = memref<?xf32>
!t = tensor<?x?xf32>
"""

# Elementwise ops in their spellings, constants, and two results.
x, y = numbers(3, 5), numbers(3, 5)
row = np.arange(5, dtype=np.float32)
check(
    """!t = tensor<3x5xf32>
    func.func private @twice(%x: !t) -> !t {
      %two = arith.constant dense<2.0> : !t
      %y = arith.mulf %x, %two : !t
      return %y : !t
    }
    func.func @f(%x: !t, %y: !t) -> (!t, tensor<5x3xf32>, !t) {
      %e = tensor.empty() : !t
      %row = arith.constant dense<[0.0, 1.0, 2.0, 3.0, 4.0]> : tensor<5xf32>
      %rows = linalg.broadcast ins(%row : tensor<5xf32>) outs(%e : !t) dimensions = [0]
      %a = linalg.elementwise kind=#linalg.elementwise_kind<sub> ins(%x, %rows : !t, !t)
          outs(%e : !t) -> !t
      %b = func.call @twice(%a) : (!t) -> !t
      %c = linalg.map { arith.maximumf } ins(%b, %y : !t, !t) outs(%e : !t)
      %d = linalg.abs ins(%c : !t) outs(%e : !t) -> !t
      %f = tensor.empty() : tensor<5x3xf32>
      %g = linalg.transpose ins(%d : !t) outs(%f : tensor<5x3xf32>) permutation = [1, 0]
      return %c, %g, %x : !t, tensor<5x3xf32>, !t
    }""",
    [x, y, numbers(3, 5), numbers(5, 3), numbers(3, 5)],
    {0: x, 2: np.maximum(2 * (x - row), y), 3: abs(np.maximum(2 * (x - row), y)).T, 4: x},
)

# Rank 5 with a permutation, rank 0, and linalg.index.
x = numbers(2, 3, 5, 2, 7, dtype=np.int32)
check(
    """func.func @f(%x: memref<?x?x?x?x?xi32>, %s: memref<i32>, %y: memref<?x?x?x?x?xi32>) {"""
    + generic(
        "a, b, c, d, e; ; e, a, d, b, c",
        "a:p, b:p, c:p, d:p, e:p",
        "ins(%x, %s : memref<?x?x?x?x?xi32>, memref<i32>) outs(%y : memref<?x?x?x?x?xi32>)",
        """^bb0(%v: i32, %k: i32, %o: i32):
        %e = linalg.index 4 : index
        %n = arith.index_cast %e : index to i32
        %p = arith.muli %v, %k : i32
        %r = arith.addi %p, %n : i32
        linalg.yield %r : i32""",
    )
    + "return }",
    [x, np.array(3, np.int32), numbers(7, 2, 2, 3, 5, dtype=np.int32)],
    {2: (x * 3 + np.arange(7)).transpose(4, 0, 3, 1, 2)},
)

# Padding, which exp turns into ones, enters no total; an empty reduction keeps its start.
TOTALS = (
    """func.func @f(%x: memref<?x?x?xf32>, %y: memref<?x?x?xf32>, %sum: memref<?xf32>,
                    %max: memref<?xf32>) {"""
    + generic(
        "a, b, c; a, b, c; b; b",
        "a:r, b:p, c:r",
        """ins(%x : memref<?x?x?xf32>)
           outs(%y, %sum, %max : memref<?x?x?xf32>, memref<?xf32>, memref<?xf32>)""",
        """^bb0(%v: f32, %o: f32, %s: f32, %m: f32):
        %e = math.exp %v : f32
        %t = arith.addf %e, %s : f32
        %n = arith.maximumf %m, %v : f32
        linalg.yield %e, %t, %n : f32, f32, f32""",
    )
    + "return }"
)
for shape, options in [((3, 5, 259), ""), ((3, 5, 0), ""), ((3, 5, 9), "tile-sizes=2,3,5")]:
    x = -abs(numbers(*shape)) - 1
    check(
        TOTALS,
        [x, numbers(*shape), np.ones(5, np.float32), np.full(5, -99, np.float32)],
        {1: np.exp(x), 2: np.exp(x).sum((0, 2)) + 1, 3: x.max((0, 2), initial=-99)},
        options=options,
        rtol=1e-5,
    )


def arg_extreme(predicate, keep):
    return (
        TYPES
        + "func.func @f(%x: !m, %best: !v, %at: memref<?xi32>) {"
        + generic(
            "i, j; i; i",
            "i:p, j:r",
            "ins(%x : !m) outs(%best, %at : !v, memref<?xi32>)",
            f"""^bb0(%v: f32, %b: f32, %a: i32):
            %j = linalg.index 1 : index
            %n = arith.index_cast %j : index to i32
            %wins = arith.cmpf {predicate}, %v, %b : f32
            %k = {keep} : f32
            %p = arith.select %wins, %n, %a : i32
            linalg.yield %k, %p : f32, i32""",
        )
        + "return }"
    )


# Ties and NaN come out as they do in order, whether or not the body is recognised.
x = numbers(6, 300) - 9
x[1, 70], x[2, 0], x[3], x[4], x[1, 290] = np.nan, np.nan, np.nan, -np.inf, 5
SELECT, MAXIMUM = "arith.select %wins, %v, %b", "arith.maximumf %v, %b"
for predicate, wins, keep in [
    ("ogt", lambda v, b: v > b, SELECT),
    ("oge", lambda v, b: v >= b, MAXIMUM),
    ("ugt", lambda v, b: ~(v <= b), SELECT),
]:
    start = np.array([-np.inf] * 5 + [np.nan], np.float32)
    best, at = start, np.full(6, -1, np.int32)
    for j, v in enumerate(x.T):
        at = np.where(wins(v, best), j, at)
        best = np.maximum(v, best) if keep == MAXIMUM else np.where(wins(v, best), v, best)
    check(arg_extreme(predicate, keep), [x, start, np.full(6, -1, np.int32)], {1: best, 2: at})

# A combiner that is not associative, a running output, and a map that is no permutation.
x = numbers(3, 9)
running, state = np.zeros((3, 9), np.float32), np.ones(3, np.float32)
for j in range(9):
    running[:, j] = state = x[:, 8 - j] - state
check(
    "func.func @f(%x: memref<3x9xf32>, %y: memref<3x9xf32>, %s: memref<3xf32>) {"
    + generic(
        "i, 8 - j; i, j; i",
        "i:p, j:r",
        "ins(%x : memref<3x9xf32>) outs(%y, %s : memref<3x9xf32>, memref<3xf32>)",
        """^bb0(%v: f32, %o: f32, %a: f32):
        %d = arith.subf %v, %a : f32
        linalg.yield %d, %d : f32, f32""",
    )
    + "return }",
    [x, numbers(3, 9), np.ones(3, np.float32)],
    {1: running, 2: state},
)

# Products: transposed and batched, unsigned, and with an epilogue in the same launch.
a, b, c = numbers(2, 19, 5), numbers(2, 7, 19), numbers(2, 5, 7)
check(
    """!b = memref<?x?x?xf32>
    func.func @f(%a: !b, %b: !b, %c: !b) {
      linalg.batch_matmul indexing_maps = [affine_map<(b, m, n, k) -> (b, k, m)>,
                                           affine_map<(b, m, n, k) -> (b, n, k)>,
                                           affine_map<(b, m, n, k) -> (b, m, n)>]
          ins(%a, %b : !b, !b) outs(%c : !b)
      return
    }""",
    [a, b, c],
    {2: c + np.einsum("bkm,bnk->bmn", a, b)},
)
a, b = numbers(5, 70, dtype=np.int8), numbers(70, 3, dtype=np.int8)
check(
    """!c = tensor<5x3xi32>
    func.func @f(%a: tensor<5x70xi8>, %b: tensor<70x3xi8>, %c: !c) -> !c {
      %p = linalg.matmul {cast = #linalg.type_fn<cast_unsigned>}
          ins(%a, %b : tensor<5x70xi8>, tensor<70x3xi8>) outs(%c : !c) -> !c
      %r = arith.subi %p, %c : !c
      return %r : !c
    }""",
    [a, b, numbers(5, 3, dtype=np.int32), numbers(5, 3, dtype=np.int32)],
    {3: a.view(np.uint8).astype(np.int32) @ b.view(np.uint8)},
    launches=1,
)

# Ops on memrefs share a launch unless their buffers overlap in a way that would show.
ROW_SUMS = (
    TYPES
    + """func.func @f(%x: !m, %bias: !v, %y: !m, %sums: !v) {
      %zero = arith.constant 0.0 : f32
      linalg.fill ins(%zero : f32) outs(%sums : !v)"""
    + generic(
        "i, j; j; i, j",
        "i:p, j:p",
        "ins(%x, %bias : !m, !v) outs(%y : !m)",
        """^bb0(%v: f32, %b: f32, %o: f32):
        %s = arith.addf %v, %b : f32
        linalg.yield %s : f32""",
    )
    + """linalg.reduce { arith.addf } ins(%y : !m) outs(%sums : !v) dimensions = [1]
      return }"""
)
x, bias = numbers(9, 9), numbers(9)
check(ROW_SUMS, [x, bias, x, numbers(9)], {0: x + bias, 3: (x + bias).sum(1)}, launches=1)
check(ROW_SUMS, [x, bias, numbers(9, 9), bias], {2: x, 3: x.sum(1)}, launches=3)

# Softmax along a leading axis, in place.
x = numbers(7, 3, 5, dtype=np.float16)
e = np.exp(x.astype(np.float64))
check(
    """!s = memref<7x?x5xf16>
    func.func @f(%x: !s, %y: !s) {
      linalg.softmax dimension(0) ins(%x : !s) outs(%y : !s)
      return
    }""",
    [x, x],
    {0: e / e.sum(0)},
    launches=1,
    ulps=1,
)

# Slices, padding and a loop on tensors.
x = numbers(4, 6)
check(
    """!t = tensor<4x3xf32>
    func.func @f(%x: tensor<4x6xf32>, %n: index) -> tensor<5x4xf32> {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %pad = arith.constant 7.0 : f32
      %odd = tensor.extract_slice %x[0, 1] [4, 3] [1, 2] : tensor<4x6xf32> to !t
      %r = scf.for %i = %c0 to %n step %c1 iter_args(%a = %odd) -> !t {
        %b = linalg.add ins(%a, %odd : !t, !t) outs(%a : !t) -> !t
        scf.yield %b : !t
      }
      %p = tensor.pad %r low[1, 0] high[0, 1] {
      ^bb0(%i: index, %j: index):
        tensor.yield %pad : f32
      } : !t to tensor<5x4xf32>
      return %p : tensor<5x4xf32>
    }""",
    [x, 2, numbers(5, 4)],
    {0: x, 2: np.pad(3 * x[:, 1::2], [(1, 0), (0, 1)], constant_values=7)},
)

# An op that reads its output runs once, however its consumer reads the result.
x, y, z = numbers(4), numbers(4), numbers(3, 4)
check(
    """!v = tensor<4xf32>
    !m = tensor<3x4xf32>
    func.func @f(%x: !v, %y: !v, %z: !m) -> !m {
      %p = """
    + generic(
        "i; i",
        "i:p",
        "ins(%x : !v) outs(%y : !v)",
        """^bb0(%v: f32, %o: f32):
        %s = arith.addf %v, %o : f32
        linalg.yield %s : f32""",
    )
    + """-> !v
      %r = linalg.broadcast ins(%p : !v) outs(%z : !m) dimensions = [0]
      return %r : !m
    }""",
    [x, y, z, numbers(3, 4)],
    {3: np.broadcast_to(x + y, (3, 4))},
)

# A lookup that asserts its indices, and then an elementwise op.
LOOKUP = (
    """!v = tensor<?xf32>
    func.func @f(%table: !v, %ids: tensor<?xi32>, %like: !v) -> !v {
      %c0 = arith.constant 0 : index
      %found = """
    + generic(
        "i; i",
        "i:p",
        "ins(%ids : tensor<?xi32>) outs(%like : !v)",
        """^bb0(%id: i32, %o: f32):
        %at = arith.index_cast %id : i32 to index
        %n = tensor.dim %table, %c0 : !v
        %inside = arith.cmpi ult, %at, %n : index
        cf.assert %inside, "no such id"
        %e = tensor.extract %table[%at] : !v
        linalg.yield %e : f32""",
    )
    + """-> !v
      %r = arith.negf %found : !v
      return %r : !v
    }"""
)
x, ids = numbers(4), np.array([3, 0, 3], np.int32)
check(LOOKUP, [x, ids, numbers(3), numbers(3)], {3: -x[ids]}, launches=1)
Program(LOOKUP).expect_error(
    "no such id", x, ids + 1, numbers(3), numbers(3), targets=["reference"]
)

# What no iteration writes stays, even in a tensor that the body does not read.
x, y, z = numbers(3), numbers(3, 4), numbers(3)
check(
    TYPES
    + """!r = tensor<?xf32>
    func.func @f(%x: !r, %y: !t, %none: !t, %z: !r) -> (!t, !r) {
      %column = """
    + generic(
        "i; i, 1",
        "i:p",
        "ins(%x : !r) outs(%y : !t)",
        "^bb0(%v: f32, %o: f32): linalg.yield %v : f32",
    )
    + "-> !t %last = "
    + generic(
        "i, j; i",
        "i:p, j:r",
        "ins(%none : !t) outs(%z : !r)",
        "^bb0(%v: f32, %o: f32): linalg.yield %v : f32",
    )
    + "-> !r return %column, %last : !t, !r }",
    [x, y, numbers(3, 0), z, numbers(3, 4), numbers(3)],
    {1: y, 4: np.c_[y[:, 0], x, y[:, 2:]], 5: z},
)

# One column of a buffer may go to another, and the next op sees it.
x = numbers(5, 2)
check(
    TYPES
    + "func.func @f(%x: !m, %y: !m, %z: !v) {"
    + generic(
        "i, 0; i, 1",
        "i:p",
        "ins(%x : !m) outs(%y : !m)",
        "^bb0(%v: f32, %o: f32): linalg.yield %v : f32",
    )
    + generic(
        "i, 1; i, 1; i",
        "i:p",
        "ins(%x, %y : !m, !m) outs(%z : !v)",
        """^bb0(%v: f32, %w: f32, %o: f32):
        %s = arith.addf %v, %w : f32
        linalg.yield %s : f32""",
    )
    + "return }",
    [x, x, numbers(5)],
    {2: 2 * x[:, 0]},
)

# The host's scalars may come from tensors and go to them, and a body may ask for a size.
x = numbers(6)
check(
    """!v = tensor<?xf32>
    func.func @f(%x: !v, %s: f32) -> (!v, !v) {
      %c0 = arith.constant 0 : index
      %first = tensor.extract %x[%c0] : !v
      %k = arith.addf %first, %s : f32
      %filled = linalg.fill ins(%k : f32) outs(%x : !v) -> !v
      %t = tensor.from_elements %k : tensor<f32>
      %r = """
    + generic(
        "; i",
        "i:p",
        "ins(%t : tensor<f32>) outs(%x : !v)",
        """^bb0(%v: f32, %o: f32):
        %n = tensor.dim %x, %c0 : !v
        %i = linalg.index 0 : index
        %j = affine.apply affine_map<(i, n) -> (n - i - 1)>(%i, %n)
        %e = tensor.extract %x[%j] : !v
        %p = arith.mulf %e, %v : f32
        %q = arith.addf %p, %first : f32
        linalg.yield %q : f32""",
    )
    + """-> !v
      return %filled, %r : !v, !v
    }""",
    [x, 20, numbers(6), numbers(6)],
    {2: np.full(6, x[0] + 20), 3: x[::-1] * (x[0] + 20) + x[0]},
)

# A function needs no linalg op to rearrange tensors.
x = numbers(3, 4)
check(
    TYPES
    + """func.func @f(%x: !t, %rows: i64, %columns: i64) -> (!t, tensor<12xf32>) {
      %twice = tensor.concat dim(1) %x, %x : (!t, !t) -> !t
      %shape = tensor.from_elements %rows, %columns : tensor<2xi64>
      %r = tensor.reshape %twice(%shape) : (!t, tensor<2xi64>) -> !t
      %length = arith.constant dense<12> : tensor<1xindex>
      %flat = tensor.reshape %x(%length) : (!t, tensor<1xindex>) -> tensor<12xf32>
      return %r, %flat : !t, tensor<12xf32>
    }""",
    [x, 4, 6, numbers(4, 6), numbers(12)],
    {3: np.hstack([x, x]).reshape(4, 6), 4: x.ravel()},
)

# Sizes are asserted, and so is that a result may take its argument's place.
SQUARE = Program(
    TYPES
    + """func.func @f(%a: !t, %b: !t, %c: !t) -> !t {
      %p = linalg.matmul ins(%a, %b : !t, !t) outs(%c : !t) -> !t
      return %p : !t
    }"""
)
a, b, c = numbers(3, 3), numbers(3, 3), numbers(3, 3)
SQUARE.run(a, b, c, c).expect(3, c + a @ b)
for message, *arguments in [
    ("dimension 0 of operand 1 must have the size of dimension 1 of operand 0", numbers(4, 3), c),
    ("argument 3 must have the shape of the result", b, numbers(3, 2)),
    ("argument 3 receives a result, and must not overlap argument 1", b, b),
]:
    SQUARE.expect_error(message, a, arguments[0], c, arguments[1], targets=["reference"])
