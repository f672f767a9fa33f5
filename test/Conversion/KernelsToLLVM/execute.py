# RUN: %python %s
# Runs atomics, fences, unordered stores and shuffles as the GPU-dialect form spells them.

from functools import reduce

import numpy as np
from tiletest import Program, from_bf16, to_bf16

SUBGROUPS = {"sm_90": 32, "gfx942": 64, "gfx1100": 32, "apple": 32}
THREADS = 64
rng = np.random.default_rng(0)


def make_program(elements, body):
    """One block runs `body` on the buffers %m0, %m1, ..., as thread %t."""
    types = [f"memref<?x{element}>" for element in elements]
    buffers = ", ".join(f"%m{number}: {type}" for number, type in enumerate(types))
    return Program(f"""module attributes {{gpu.container_module}} {{
      func.func @f({buffers}) attributes {{tile.entry}} {{
        %c1 = arith.constant 1 : index
        %n = arith.constant {THREADS} : index
        gpu.launch_func @tile__kernels::@f blocks in (%c1, %c1, %c1) threads in (%n, %c1, %c1)
            args({buffers})
        return
      }}
      gpu.module @tile__kernels {{
        gpu.func @f({buffers}) kernel attributes {{known_block_size = array<i32: {THREADS}, 1, 1>}} {{
          %t = gpu.thread_id x
          {body}
          gpu.return
        }}
      }}
    }}""")


# Each case has a row of its buffer: operands, then cells to update, then the old values.
INTEGER_KINDS = {
    "addi": np.add,
    "muli": np.multiply,
    "andi": np.bitwise_and,
    "ori": np.bitwise_or,
    "xori": np.bitwise_xor,
    "mins": np.minimum,
    "maxs": np.maximum,
    "minu": lambda a, b: np.where(a.view(f"u{a.itemsize}") < b.view(f"u{a.itemsize}"), a, b),
    "maxu": lambda a, b: np.where(a.view(f"u{a.itemsize}") > b.view(f"u{a.itemsize}"), a, b),
}
FLOAT_KINDS = {
    "addf": np.add,
    "mulf": np.multiply,
    "minnumf": np.fmin,
    "maxnumf": np.fmax,
    "minimumf": np.minimum,
    "maximumf": np.maximum,
}
OTHER_KINDS = {"assign": lambda a, b: b, "swap": None, "keep": lambda a, b: a}
TYPES = {"i8": "i1", "i16": "i2", "i32": "i4", "i64": "i8"}
TYPES |= {"f16": "f2", "bf16": "f4", "f32": "f4", "f64": "f8"}
CELLS = THREADS // 2


def get_kinds(element):
    return (INTEGER_KINDS if element[0] == "i" else FLOAT_KINDS) | OTHER_KINDS


def write_update(kind, element, buffer):
    """Sets %old. `swap` expects a one; `keep` is what folding can leave of a swap."""
    type = f"memref<?x{element}>"
    if kind not in ("swap", "keep"):
        return f"%old = memref.atomic_rmw {kind} %v, {buffer}[%cell] : ({element}, {type}) -> {element}"
    before, body = "", f"memref.atomic_yield %now : {element}"
    if kind == "swap":
        bits, now = element, "%now"
        before, body = f"%one = arith.constant 1 : {element}", ""
        if element[0] != "i":
            bits, now = "i" + element[-2:], "%bits"
            before = f"""%real = arith.constant 1.0 : {element}
                %one = arith.bitcast %real : {element} to {bits}"""
            body = f"%bits = arith.bitcast %now : {element} to {bits}"
        body += f"""
            %same = arith.cmpi eq, {now}, %one : {bits}
            %new = arith.select %same, %v, %now : {element}
            memref.atomic_yield %new : {element}"""
    return f"""{before}
        %old = memref.generic_atomic_rmw {buffer}[%cell] : {type} {{
        ^bb0(%now: {element}):
          {body}
        }}"""


def check_atomics(types, targets):
    body = f"""%cells = arith.constant {CELLS} : index
        %threads = arith.constant {THREADS} : index
        %slot = arith.remui %t, %cells : index
        llvm.fence syncscope("device") release"""
    inputs = []
    for number, (element, dtype) in enumerate(types.items()):
        for row, kind in enumerate(get_kinds(element)):
            body += f"""
            scf.execute_region {{
              %row = arith.constant {row * 3 * THREADS} : index
              %at = arith.addi %row, %t : index
              %second = arith.addi %row, %threads : index
              %third = arith.addi %second, %threads : index
              %cell = arith.addi %second, %slot : index
              %to = arith.addi %third, %t : index
              %v = memref.load %m{number}[%at] : memref<?x{element}>
              {write_update(kind, element, f"%m{number}")}
              memref.store %old, %m{number}[%to] : memref<?x{element}>
              scf.yield
            }}"""
        values = rng.integers(-4, 5, (len(get_kinds(element)), 3, THREADS)).astype(dtype)
        values[:, 1, ::3] = 1
        if element[0] != "i":
            values[:, 0, ::7] = np.nan
        inputs.append(values)
    program = make_program(types, body + '\nllvm.fence syncscope("device") acquire')
    arrays = [
        (to_bf16(v) if e == "bf16" else v).ravel() for e, v in zip(types, inputs, strict=True)
    ]

    for result in program.run_everywhere(*arrays, targets=targets):
        for number, (element, values) in enumerate(zip(types, inputs, strict=True)):
            found = from_bf16(result[number]) if element == "bf16" else result[number]
            rows = zip(get_kinds(element).items(), values, found.reshape(values.shape), strict=True)
            for (kind, combine), before, after in rows:
                combine = combine or (lambda a, b: np.where(a == 1, b, a))
                # Two threads update each cell, and the emulator runs the lower one first.
                start, operands = before[1, :CELLS], before[0].reshape(2, CELLS)
                where = f"{kind} of {element} on {result.target}"
                olds = np.concatenate([start, combine(start, operands[0])])
                np.testing.assert_array_equal(after[2], olds, where)
                final = reduce(combine, operands, start)
                np.testing.assert_array_equal(after[1, :CELLS], final, where)


def check_unordered_stores():
    def store(mark):
        return make_program(
            ["f32"],
            f"""%c4 = arith.constant 4 : index
            %c0 = arith.constant 0 : index
            %word = arith.index_cast %t : index to i32
            %v = arith.bitcast %word : i32 to f32
            %four = vector.broadcast %v : f32 to vector<4xf32>
            memref.store %v, %m0[%c4] {mark} : memref<?xf32>
            vector.store %four, %m0[%c0] {mark} : memref<?xf32>, vector<4xf32>""",
        )

    data = np.full(5, -1, np.float32)
    for result in store("{tile.unordered}").run_everywhere(data, targets=SUBGROUPS):
        assert (result[0].view(np.uint32) < THREADS).all()
    store("").expect_error("data race", data, targets=["sm_90"])


def check_lanes(target, size):
    shuffles = [("idx", "%c5"), ("idx", "%v"), ("up", "%c1"), ("up", "%c5"), ("up", "%c16")]
    body = f"""%c1 = arith.constant 1 : i32
        %c5 = arith.constant 5 : i32
        %c16 = arith.constant 16 : i32
        %size = arith.constant {size} : i32
        %v = memref.load %m0[%t] : memref<?xi32>"""
    for number, (mode, offset) in enumerate(shuffles, 1):
        body += f"""
        %s{number}, %valid{number} = gpu.shuffle {mode} %v, {offset}, %size : i32
        memref.store %s{number}, %m{number}[%t] : memref<?xi32>"""
    # Puts %v in the upper half of a word and 7 in the lower.
    body += """
        %sevens = arith.constant dense<7> : vector<2xi16>
        %half = arith.trunci %v : i32 to i16
        %pair = vector.insert %half, %sevens[0] : i16 into vector<2xi16>
        %turned = vector.shuffle %pair, %pair [1, 0] : vector<2xi16>, vector<2xi16>
        %word = vector.bitcast %turned : vector<2xi16> to vector<1xi32>
        vector.store %word, %m0[%t] : memref<?xi32>, vector<1xi32>"""
    values = rng.integers(0, size, THREADS, np.int32)
    outputs = [np.zeros(THREADS, np.int32) for _ in shuffles]
    result = make_program(["i32"] * 6, body).run(values, *outputs, target=target)
    groups = values.reshape(-1, size)
    result.expect(0, values << 16 | 7)
    result.expect(1, groups[:, 5].repeat(size))
    result.expect(2, np.take_along_axis(groups, groups, 1).ravel())
    for number, distance in [(3, 1), (4, 5), (5, 16)]:
        shifted = result[number].reshape(-1, size)[:, distance:]
        np.testing.assert_array_equal(shifted, groups[:, :-distance])


check_atomics(TYPES, SUBGROUPS)
check_atomics({name: dtype for name, dtype in TYPES.items() if "64" not in name}, ["apple"])
check_unordered_stores()
for target, size in SUBGROUPS.items():
    check_lanes(target, size)
