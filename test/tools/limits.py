# RUN: %python %s
# ASan reserves more address space than the cap allows.
# UNSUPPORTED: sanitizers
# A program just inside a limit of docs/language.md compiles. One past it, however far, gets one
# located error. Both happen under a cap on memory and on CPU time.

import os
import re
import subprocess
import tempfile
from pathlib import Path

import numpy as np

FAMILIES = ("sm_90", "gfx942", "vulkan", "apple", "ipu2")
# AddressSanitizer maps terabytes of its own.
CAPS = ["--cpu=120"] if "ASAN_OPTIONS" in os.environ else ["--cpu=30", f"--data={2**31}"]
MEMREF = "memref<?x?xf16>"

scratch = tempfile.TemporaryDirectory()
os.chdir(scratch.name)
np.save("m.npy", np.zeros((1, 1), np.float16))

REFERENCE = ("tile-run", "--target=reference", "--", "m.npy", "1")
CHECKS = ("tile-opt", "--tile-insert-checks")


def compiler(chip="sm_90"):
    return "tile-compile", f"--target={chip}"


def run(source, tool, *options):
    Path("f.mlir").write_text(source)
    command = ["prlimit", *CAPS, "--core=0", tool, "f.mlir", *options]
    return subprocess.run(command, capture_output=True, text=True, errors="replace")


def accepts(source, *commands):
    for command in commands:
        done = run(source, *command)
        assert done.returncode == 0 and not done.stderr, (command, done.stderr[:1000])
    return done.stdout


def refuses(source, error, *commands):
    for command in commands:
        done = run(source, *command)
        errors = re.findall(r"^(.*)error: (.*)", done.stderr, re.MULTILINE)
        assert done.returncode == 1 and len(errors) == 1, (command, done.stderr[:1000])
        place, message = errors[0]
        assert re.fullmatch(r"f.mlir:\d+:\d+: ", place) and error in message, (command, errors)


def launch(body, threads=""):
    return f"""func.func @f(%m: {MEMREF}, %n: index) {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      tile.launch (%id) in (%n) {threads} {{
        {body}
      }}
      return
    }}"""


def tile(*shape):
    return f"tensor<{'x'.join(map(str, shape))}xf16>"


def update(shape, body, threads=""):
    """Loads `%x`, from which `body` makes `%y`, and stores that. `!t` is their type."""
    load = f"%x = tile.load %m[%id, %c0] : {MEMREF} -> !t"
    store = f"tile.store %y, %m[%id, %c0] : !t, {MEMREF}"
    return f"!t = {tile(*shape)}\n" + launch(f"{load}\n{body}\n{store}", threads)


def turn(rank, side=2):
    cube, axes = tile(*[side] * rank), list(range(rank))[::-1]
    body = f"""%a = tile.reshape %x : !t -> {cube}
      %b = tile.transpose %a {axes} : {cube} -> {cube}
      %y = tile.reshape %b : {cube} -> !t"""
    return update([side**rank], body)


def calls(depth, fan_out):
    """A kernel of `fan_out ** depth` exponentials."""

    def function(level, ops):
        body = "".join(f"%x{i + 1} = {op.format(f'%x{i}')}\n" for i, op in enumerate(ops))
        return f"\nfunc.func private @f{level}(%x0: !t) -> !t {{\n{body}return %x{len(ops)} : !t }}"

    source = update([1024], f"%y = func.call @f{depth}(%x) : (!t) -> !t", "threads(128)")
    source += function(0, ["math.exp {} : !t"])
    for level in range(depth):
        source += function(level + 1, [f"call @f{level}({{}}) : (!t) -> !t"] * fan_out)
    return source


def test_tile_size():
    splat = (
        "%c = arith.constant dense<2.0> : !t\n%e = math.exp %c : !t\n%y = arith.mulf %x, %e : !t"
    )
    accepts(update([4096, 4096], splat), *map(compiler, FAMILIES[:-1]))
    error = "at most 8 axes and 16777216 elements"
    refuses(update([2**24 + 1], splat), error, compiler())
    refuses(update([2**32, 2**32], splat), error, compiler("ipu2"), REFERENCE, CHECKS)
    triton = """tt.func public @f() {
      %i = tt.make_range {start = 0 : i32, end = 1073741824 : i32} : tensor<1073741824xi32>
      tt.print "i" {hex = false, isSigned = array<i32: 1>} : %i : tensor<1073741824xi32>
      tt.return
    }"""
    refuses(triton, "at most 16777216 elements", compiler())


def test_ranks():
    accepts(turn(8), compiler("vulkan"))
    refuses(turn(9), "at most 8 axes", compiler())

    def store(rank):
        body = f"""%x = arith.constant 1.0 : f16
          tile.store %x, %m[{", ".join(["%id"] * rank)}] : f16, {MEMREF}"""
        return launch(body).replace("?x?x", "?x" * rank)

    accepts(store(64), compiler())
    refuses(store(65), "at most 64 dimensions, got 65", compiler())
    refuses(store(2000), "at most 64 dimensions", compiler())


def test_nesting():
    def loops(depth):
        body = f"%x = arith.constant 1.0 : f16\ntile.store %x, %m[%id, %i] : f16, {MEMREF}\n"
        heads = "".join(f"scf.for %i{i or ''} = %id to %n step %c1 {{\n" for i in range(depth))
        return launch(heads + body + "}\n" * depth)

    # The launch is a level too.
    accepts(loops(99), compiler(), compiler("vulkan"), compiler("ipu2"))
    refuses(loops(100), "is nested more than 100 deep", compiler(), REFERENCE)
    refuses(loops(20000), "brackets nest more than 256 deep", compiler(), REFERENCE, CHECKS)
    cases = "".join(f"case {i} {{ scf.yield }}\n" for i in range(2000))
    switch = launch(f"scf.index_switch %id\n{cases}default {{ scf.yield }}")
    refuses(switch, "is nested more than 100 deep", compiler())

    accepts(calls(depth=254, fan_out=1), compiler())
    refuses(calls(depth=255, fan_out=1), "calls are nested more than 256 deep", compiler())


def test_kernel_size():
    refuses(calls(depth=60, fan_out=2), "more than 200000 ops", compiler(), REFERENCE, CHECKS)
    # Each counts 12 for each of a thread's 8 elements, in full tiles and again in edge tiles.
    accepts(calls(depth=2, fan_out=52), ("tile-opt", "--tile-to-gpu=versions=fast"))
    refuses(calls(depth=2, fan_out=53), "instructions, but the limit is 524288", compiler())

    def chain(op, count):
        steps = "".join(f"%x{i + 1} = {op.format(f'%x{i}')} : !t\n" for i in range(count))
        return update([1024], f"%x0 = arith.negf %x : !t\n{steps}%y = arith.negf %x{count} : !t")

    refuses(chain("math.sin {}", 4000), "instructions, but the limit is 524288", compiler("vulkan"))
    # With the load and the store, the first is at one limit and far past another.
    scan = "tile.scan add {} axis 0"
    accepts(chain(scan, 2**14 - 2), CHECKS)
    refuses(chain(scan, 2**14 - 2), "over 1048576 instructions", compiler())
    refuses(chain(scan, 2**14 - 1), "16385 accesses, reductions, scans", compiler(), CHECKS)


def test_unrolled_size():
    def count_loops(stages):
        """A stage is a loop that would unroll to some 15,000 instructions."""
        body = "%x0 = arith.negf %x : !t\n"
        for i in range(40 * stages):
            if i % 40:
                body += f"%x{i + 1} = math.exp %x{i} : !t\n"
                continue
            body += f"""%sum{i} = tile.reduce add %x{i} axis 0 : !t -> f16
              %sums{i} = tile.broadcast %sum{i} : f16 -> !t
              %x{i + 1} = arith.mulf %x{i}, %sums{i} : !t\n"""
        source = update([4096], body + f"%y = arith.negf %x{40 * stages} : !t", "threads(128)")
        return accepts(source, ("tile-opt", "--tile-to-gpu=versions=general")).count("scf.for")

    assert count_loops(1) == count_loops(4) < count_loops(5)


def test_threads():
    negate = "%y = arith.negf %x : !t"
    accepts(update([8], negate, "threads(1024)"), compiler("apple"))
    refuses(update([8], negate, "threads(1025)"), "has at most 1024", compiler())
    refuses(update([8], negate, f"threads({2**62})"), "at most 1024", *map(compiler, FAMILIES[:-1]))


def test_memory():
    scan = "%y = tile.scan add %x axis 0 : !t"
    refuses(
        update([2**24], scan, "threads(32)"), "each thread would keep", *map(compiler, FAMILIES)
    )

    # No axis is long enough to cut this into parts that fit.
    refuses(turn(8, side=5), "bytes of shared memory, but apple has 32768", compiler("apple"))

    printed = 'tile.print "{}", %x : !t\n%y = arith.negf %x : !t'
    refuses(update([2**24], printed), "words of the log", compiler(), compiler("ipu2"), REFERENCE)


test_tile_size()
test_ranks()
test_nesting()
test_kernel_size()
test_unrolled_size()
test_threads()
test_memory()
